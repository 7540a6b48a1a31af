//go:build unix

package main

import "fmt"

func printPeak(what string, c cost) {
	const limit = 100
	peak := c.peak / megabyte
	fmt.Printf("  %-44s %4.0f MB %s, %.1f s of CPU\n", what, peak, againstLimit(peak, limit), c.cpu.Seconds())
}

func memoryWithALargeFile(w *workshop) {
	s := w.site("large")
	s.byPerson("head -c 2000000000 /dev/urandom >data")
	s.printPeaks("echo more >>data", "1 GB")
}

func memoryWithManyFiles(w *workshop) {
	s := w.site("many")
	// Each has a content of its own, and so an object.
	s.byPerson(`git init -q; seq 1500 | xargs mkdir
		awk 'BEGIN { for (i = 0; i < 150000; i++) { f = int(i / 100 + 1) "/file" i; print i >f; close(f) } }'
		git add .`)
	s.printPeaks(`for f in 1??/*; do echo more >>$f; done`, "300 MB")
}

// printPeaks takes a project through all that agentsh does with one. Each peak is that of the largest process.
func (s site) printPeaks(change, tooSmall string) {
	printPeak("the first checkpoint, and its upkeep", s.byAgent("ls >/dev/null"))
	printPeak("a step that changes it", s.byAgent(change))
	printPeak("agentsh rewind", s.byPerson("agentsh rewind start --yes >/dev/null 2>&1"))
	// Without an agent's hooks doctor has complaints, which are of no interest here.
	printPeak("agentsh doctor", s.byPerson("agentsh doctor >/dev/null 2>&1 || true"))
	s.write(s.name+"/.config/agentsh/config.toml", fmt.Sprintf("undo.max_size = %q\n", tooSmall))
	before := s.spaceOf(s.store())
	const makeDue = "rm ~/.local/state/agentsh/checkpoints/v1/usage"
	printPeak("pruning, with a max_size of "+tooSmall, s.byPerson(makeDue+"; agentsh log >/dev/null"))
	fmt.Printf("  the store went from %.0f to %.0f MB\n", before/megabyte, s.spaceOf(s.store())/megabyte)
}
