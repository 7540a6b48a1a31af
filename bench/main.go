//go:build unix

// Command bench times whole processes in turn, and prints each as a ratio to
// the first of its group. Run it with `make bench`; an argument picks groups.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A trial is one thing to time.
type trial struct {
	name string
	run  func() time.Duration
	// limit is the most that the ratio should be. With added, the ratio is the time above
	// that trial's, in units of the group's first.
	limit float64
	added string
}

type group struct {
	name   string
	rounds int
	trials func(*workshop) []trial
	// harness runs the group in a process that looks like an agent's.
	harness bool
}

var groups = []group{
	{"init", 1500, initTrials, false},
	{"output", 1000, outputTrials, true},
	{"bash", 1000, shellTrials("bash", 0.4, 3.0), false},
	{"zsh", 1000, shellTrials("zsh", 0, 3.0), false},
	{"pwsh", 30, pwshTrials, false},
	{"direnv", 200, direnvTrials, false},
	{"cures", 200, cureTrials, false},
	{"hook-script", 1500, scriptTrials, false},
	{"plugin", 1000, pluginTrials, false},
	{"shim", 100, shimTrials, false},
	{"suite", 7, suiteTrials, false},
	{"configure", 9, configureTrials, false},
	{"undo-file", 40, undoFileTrials, false},
	{"undo-tree", 9, undoTreeTrials, false},
	{"undo-growth", 3, undoGrowthTrials, false},
	{"checkpoint-small", 60, checkpointTrials(1000), false},
	{"checkpoint-large", 20, checkpointTrials(15000), false},
	{"checkpoint-growth", 5, checkpointGrowthTrials, false},
	{"step-end", 300, stepEndTrials, false},
	{"events", 100, eventTrials, true},
	{"log", 40, timelineTrials("log"), false},
	{"show", 40, timelineTrials("show"), false},
	{"diff", 40, diffTrials, false},
	{"growth", 100, growthTrials, false},
	{"aliases", 50, aliasTrials, false},
	{"theme-command", 60, themeCommandTrials, false},
	{"theme-start", 60, themeStartTrials, false},
	{"start-growth", 1500, startGrowthTrials, false},
	report("store-database", database.compareStores),
	report("store-log", logFile.compareStores),
	report("memory-large", memoryWithALargeFile),
	report("memory-many", memoryWithManyFiles),
}

// report is a group that prints sizes or CPU times, which need no rounds.
func report(name string, run func(*workshop)) group {
	return group{name: name, trials: func(w *workshop) []trial {
		if adoptOrphans() {
			run(w)
		} else {
			fmt.Println("  this group needs Linux, and is left out")
		}
		return nil
	}}
}

func main() {
	log.SetFlags(0)
	if dir := os.Getenv("BENCH_DIR"); dir != "" {
		measure(&workshop{dir: dir}, groups[slices.IndexFunc(groups, func(g group) bool { return g.name == os.Args[1] })])
		return
	}
	w := newWorkshop()
	defer os.RemoveAll(w.dir)
	asHarness := filepath.Join(w.dir, "claude")
	check(os.Symlink(must(os.Executable()), asHarness))
	for _, g := range groups {
		if len(os.Args) > 1 && !slices.Contains(os.Args[1:], g.name) {
			continue
		}
		// A process of its own, so that the group's helpers end with it.
		self := must(os.Executable())
		if g.harness {
			self = asHarness
		}
		cmd := exec.Command(self, g.name)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "BENCH_DIR="+w.dir), os.Stdout, os.Stderr
		check(cmd.Run())
	}
}

func measure(w *workshop, g group) {
	if g.rounds > 0 {
		fmt.Printf("\n%s (median of %d rounds)\n", g.name, g.rounds)
	} else {
		fmt.Printf("\n%s\n", g.name)
	}
	defer w.finish()
	trials := g.trials(w)
	times := make([][]time.Duration, len(trials))
	warmUp := min(3, g.rounds/3)
	for round := -warmUp; round < g.rounds; round++ {
		for i := range trials {
			// Each round starts one further on, so that no trial always follows the same one.
			at := (i + round + warmUp) % len(trials)
			if took := trials[at].run(); round >= 0 {
				times[at] = append(times[at], took)
			}
		}
	}
	for i, t := range trials {
		base, sign := make([]time.Duration, g.rounds), " "
		if t.added != "" {
			base, sign = times[slices.IndexFunc(trials, func(other trial) bool { return other.name == t.added })], "+"
		}
		// The machine's speed drifts, so only times of the same round are compared.
		ratios := make([]float64, g.rounds)
		for round := range ratios {
			ratios[round] = float64(times[i][round]-base[round]) / float64(times[0][round])
		}
		ratio := median(ratios)
		line := fmt.Sprintf("  %-58s %8.2f ms  %s%.2f", t.name, median(times[i]).Seconds()*1000, sign, ratio)
		if t.limit > 0 {
			line += fmt.Sprintf("  (limit %.2f%s)", t.limit, map[bool]string{true: ", MISSED"}[ratio > t.limit])
		}
		fmt.Println(strings.TrimRight(line, " "))
	}
}

func median[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
