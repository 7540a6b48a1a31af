package main

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/places"
)

// findStandInsFor searches the temporary directory before each command that must not miss a part of the history.
// `log` and `diff` go by what the last search has found, so that their speed does not depend on that directory.
func findStandInsFor(command string) {
	name, _, _ := strings.Cut(command, " ")
	if slices.Contains([]string{"allow", "doctor", "rewind", "setup", "show", "status", "undo"}, name) {
		places.LocateAtStart(os.LookupEnv).FindStandIns()
	}
}
