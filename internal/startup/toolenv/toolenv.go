// Package toolenv gives an agent's command the variables that direnv and mise would set in its folder.
// It only fills in: what the command has inherited stays as it is.
package toolenv

import (
	"errors"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// Command is one command of an agent's, as it is about to start.
type Command struct {
	Dir string
	// Env is what it inherits. The names are those of this process, and PATH.
	Env  proc.Env
	Dirs places.Dirs
	// Keeps reports whether the user's `keep` has a word.
	Keeps func(word string) bool
	// Run is called only in a folder that has an environment.
	Run func() Run

	// filledIn are more names in Env, which an earlier tool has added.
	filledIn []string
}

// FillIn returns what direnv, and after it mise, add. The error says which of them the command runs without.
func FillIn(c Command) (profile.Changes, error) {
	c.Run = sync.OnceValue(c.Run)
	direnv, direnvErr := c.direnv()
	c.Env = direnv.Over(c.Env)
	for _, variable := range direnv.Set {
		c.filledIn = append(c.filledIn, variable.Name)
	}
	mise, miseErr := c.mise()
	return direnv.Then(mise), errors.Join(direnvErr, miseErr)
}

// program returns the path of an installed program, or "".
func (c Command) program(name string) string {
	for _, dir := range filepath.SplitList(c.Env.Get("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// xdgFolder returns a tool's folder within the one that an XDG variable names.
func (c Command) xdgFolder(variable, inHome, tool string) string {
	if base := c.Env.Get(variable); base != "" {
		return filepath.Join(base, tool)
	}
	return filepath.Join(c.Dirs.Home, inHome, tool)
}
