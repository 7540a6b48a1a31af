//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// project makes a repository of so many files in a home of its own, and waits until its first checkpoint is whole.
func (w *workshop) project(name string, files int) (env []string, dir string) {
	w.plant(name+"/p", files)
	env, dir = w.env(name), w.path(name+"/p")
	check(w.command(env, "sh", "-c", "cd ~/p && git init -q && git add . && git -c user.name=a -c user.email=b commit -qm first").Run())
	fmt.Printf("  the first checkpoint of %d files holds a command up for %v\n", files, w.record(env, dir)().Round(time.Millisecond))
	w.process(env, "sh", "-c", "cd ~/p; until agentsh log --json -n 1 | grep -q '\"partial\":false'; do sleep 1; done; sleep 1; git status >/dev/null")()
	return env, dir
}

func (w *workshop) in(dir string, env []string, argv ...string) func() time.Duration {
	return w.process(env, append([]string{"env", "-C", dir}, argv...)...)
}

// record times the call that a shell makes before a typed line.
func (w *workshop) record(env []string, dir string) func() time.Duration {
	w.write("line", "ls")
	return func() time.Duration {
		w.stdin = w.path("line")
		defer func() { w.stdin = "" }()
		return w.in(dir, append(slices.Clip(env), "AGENTSH_AGENT=bench"), "agentsh", "init", "fish", "--again=line")()
	}
}

func checkpointTrials(files int) func(*workshop) []trial {
	return func(w *workshop) []trial {
		name := fmt.Sprint("checkpoint", files)
		env, dir := w.project(name, files)
		w.write(name+"/off/agentsh/config.toml", "checkpoints.enabled = false")
		const off = "the shell's call, with checkpoints off"
		shadow := w.in(dir, append(slices.Clip(env), "GIT_DIR="+w.path(name+"/shadow"), "GIT_WORK_TREE="+dir), "sh", "-c", "git add -A && git write-tree")
		check(w.command(env, "git", "init", "-q", "--bare", w.path(name+"/shadow")).Run())
		record := w.record(env, dir)
		return []trial{
			{name: "git status --porcelain", run: w.in(dir, env, "git", "status", "--porcelain")},
			{name: "a shadow repository", run: shadow},
			{name: off, run: w.record(append(slices.Clip(env), "XDG_CONFIG_HOME="+w.path(name+"/off")), dir)},
			{name: "a checkpoint, nothing changed", run: record, added: off, limit: 0.9},
			{name: "a checkpoint, one file changed", added: off, limit: 1.1, run: func() time.Duration {
				w.write(name+"/p/0/0", time.Now().String())
				time.Sleep(30 * time.Millisecond)
				return record()
			}},
		}
	}
}

func checkpointGrowthTrials(w *workshop) (trials []trial) {
	for _, files := range []int{15000, 150000} {
		env, dir := w.project(fmt.Sprint("growth", files), files)
		trials = append(trials, trial{name: fmt.Sprintf("a checkpoint of %d files", files), run: w.record(env, dir)})
		w.printMemory(append(slices.Clip(env), "AI_AGENT=bench"), 100000, "env", "-C", dir, "bash", "-c", `eval "$(agentsh init bash)"`)
	}
	return trials
}

// timelineTrials repeats a hundred real steps under new ids, since ten thousand would take minutes.
func timelineTrials(command ...string) func(*workshop) []trial {
	return func(w *workshop) (trials []trial) {
		for _, times := range []int{1, 100} {
			name := fmt.Sprint("timeline", command[0], times)
			env, dir := w.project(name, 1000)
			for i := range 100 {
				w.write(name+"/p/0/0", fmt.Sprintln(i))
				w.record(env, dir)()
			}
			const repeat = `cd ~/.local/state/agentsh/checkpoints/v1/projects/*; for n in $(seq 101 %d); do sed "s/^{.id.:..../{\"id\":\"$n/" steps; done | cat - steps >more; mv more steps`
			check(w.command(env, "sh", "-c", fmt.Sprintf(repeat, 99+times)).Run())
			argv := append([]string{"agentsh"}, command...)
			if command[0] == "show" {
				argv = append(argv, strings.Fields(string(must(w.command(env, "env", "-C", dir, "agentsh", "moments").Output())))[3])
			}
			trials = append(trials, trial{name: fmt.Sprintf("agentsh %s, %d steps", command[0], 100*times), run: w.in(dir, env, argv...), limit: 1.5})
		}
		return trials
	}
}

func diffTrials(w *workshop) []trial {
	env, dir := w.project("diff", 1000)
	for i := range 10 {
		check(os.WriteFile(fmt.Sprintf("%s/0/%d", dir, i), []byte("changed\n"), 0o644))
	}
	return []trial{
		{name: "git diff, 10 of 1,000 files", run: w.in(dir, env, "git", "diff")},
		{name: "agentsh diff", run: w.in(dir, env, "agentsh", "diff"), limit: 2},
	}
}

// stepEndTrials times what starting the process that waits for a shell adds to the wait of its command.
func stepEndTrials(w *workshop) []trial {
	env, dir := w.project("step-end", 10)
	agent := append(slices.Clip(env), "AI_AGENT=bench", "BASH_ENV="+w.path("step-end/.local/state/agentsh/hook.bash"))
	check(w.command(env, "agentsh", "setup", "--yes").Run())
	alone := func(env []string, line string) func() time.Duration {
		return func() time.Duration {
			// The last trial's process is left to finish.
			time.Sleep(20 * time.Millisecond)
			return w.in(dir, env, "bash", "-c", line)()
		}
	}
	const reads = "a line that only reads"
	return []trial{
		{name: "bash -c :", run: alone(env, ":")},
		{name: reads, run: alone(agent, ":")},
		{name: "a line that may write", run: alone(agent, "umask"), added: reads, limit: 0.5},
	}
}
