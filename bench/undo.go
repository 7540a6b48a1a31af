//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func undoFileTrials(w *workshop) []trial {
	const shimmed, real = ": >f; rm f", ": >f; $rm f"
	// Each round adds entries, so this home starts without any.
	fresh := w.added("what keeping adds to rm file", "fresh", shimmed, real, 3)
	measure := fresh.run
	adoptOrphans()
	fresh.run = func() time.Duration {
		awaitOrphans()
		check(os.RemoveAll(w.path("fresh/.local/state/agentsh/undo")))
		return measure()
	}
	w.agentsBash("crowded", "for i in {1..10000}; do "+shimmed+"; done")()
	return []trial{
		w.added(floorName+", run by bash", "home", "empty; "+real, real, 0),
		fresh,
		w.added("the same with over 10,000 entries in the log", "crowded", shimmed, real, 3),
	}
}

// plant makes a tree of small files, a hundred to a folder.
func (w *workshop) plant(dir string, files int) {
	for i := range files {
		w.write(fmt.Sprintf("%s/%d/%d", dir, i/100, i), "content\n")
	}
	check(exec.Command("sync").Run())
}

// remover returns a command that runs rm as an agent's shell would: through the shim, or the real one.
func (w *workshop) remover(shimmed bool, dir string) (env, argv []string) {
	w.agentsBash("trees", ":")()
	argv = []string{must(exec.LookPath("rm")), "-rf", w.path(dir)}
	if shimmed {
		argv[0] = w.path("trees/.local/state/agentsh/shims/rm")
	}
	return w.env("trees", "AGENT_DETECTED=true", "AGENTSH_AGENT=bench"), argv
}

func (w *workshop) removal(name string, shimmed bool, folder string, files int, limit float64) trial {
	dir := filepath.Join("trees", folder)
	env, argv := w.remover(shimmed, dir)
	remove := w.process(env, argv...)
	adoptOrphans()
	return trial{name: name, limit: limit, run: func() time.Duration {
		awaitOrphans() // the last trial's upkeep may still be in the store
		check(os.RemoveAll(w.path("trees/.local/state/agentsh/undo")))
		w.plant(dir, files)
		return remove()
	}}
}

func undoTreeTrials(w *workshop) []trial {
	return []trial{
		w.removal("rm -rf of 5,000 files", false, "data", 5000, 0),
		w.removal("with keeping", true, "data", 5000, 2),
		w.removal("as node_modules, which is not kept", true, "node_modules", 5000, 1.1),
	}
}

func undoGrowthTrials(w *workshop) []trial {
	w.plant("trees/data", 100000)
	env, argv := w.remover(true, "trees/data")
	w.printMemory(env, 40000, argv...)
	return []trial{w.removal("keeping 10,000 files", true, "data", 10000, 0), w.removal("keeping 100,000 files", true, "data", 100000, 0)}
}
