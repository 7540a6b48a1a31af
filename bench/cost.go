//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const megabyte = 1e6

// cost is what some processes took: their CPU time together, and the peak memory of the largest, in bytes.
type cost struct {
	cpu  time.Duration
	peak float64
}

func (c *cost) add(usage *syscall.Rusage) {
	c.cpu += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	c.peak = max(c.peak, float64(usage.Maxrss)*1024)
}

// costOf runs a command in a folder, and waits also for all that it leaves running.
func (w *workshop) costOf(dir string, env []string, argv ...string) (total cost) {
	cmd := w.command(env, argv...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	check(cmd.Run())
	total = awaitOrphans()
	total.add(cmd.ProcessState.SysUsage().(*syscall.Rusage))
	return total
}

func awaitOrphans() (total cost) {
	for {
		var usage syscall.Rusage
		if _, err := syscall.Wait4(-1, nil, 0, &usage); errors.Is(err, syscall.ECHILD) {
			return total
		}
		total.add(&usage)
	}
}

// spaceOf returns the bytes that a file or a folder takes on the disk.
func (w *workshop) spaceOf(path string) float64 {
	fields := strings.Fields(string(must(w.command(nil, "du", "-sk", path).Output())))
	return must(strconv.ParseFloat(fields[0], 64)) * 1024
}

func againstLimit(value, limit float64) string {
	if value > limit {
		return fmt.Sprintf("(limit %g, MISSED)", limit)
	}
	return fmt.Sprintf("(limit %g)", limit)
}

// site is a home with agentsh's hook, and the project p in it.
type site struct {
	*workshop
	name, project string
	person, agent []string
}

func (w *workshop) site(name string) site {
	person := w.env(name)
	check(w.command(person, "agentsh", "setup", "--yes").Run())
	hook := "BASH_ENV=" + w.path(name+"/.local/state/agentsh/hook.bash")
	check(os.Mkdir(w.path(name+"/p"), 0o755))
	w.cleanups = append(w.cleanups, func() { check(os.RemoveAll(w.path(name))) })
	return site{w, name, w.path(name + "/p"), person, w.env(name, hook, "GEMINI_CLI=1")}
}

func (s site) byPerson(line string) cost { return s.costOf(s.project, s.person, "sh", "-ec", line) }
func (s site) byAgent(line string) cost  { return s.costOf(s.project, s.agent, "bash", "-c", line) }

func (s site) store() string { return s.path(s.name + "/.local/state/agentsh") }
