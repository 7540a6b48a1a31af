// Package shells turns a profile into the script of one shell.
package shells

import (
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells/bash"
	"github.com/agentsh/agentsh/shells/fish"
	"github.com/agentsh/agentsh/shells/zsh"
)

// Shell renders scripts. Whatever a profile holds arrives in the shell as text.
type Shell interface {
	Name() string
	// Quote returns one word that stands for text, which may hold any byte but NUL.
	Quote(text string) string
	// Warning prints a message, once, if the shell is interactive.
	Warning(message string) string
	Person(p *profile.Person) string
	Agent(a *profile.Agent) string
	// Errand marks a shell as an agent's, and changes nothing else.
	Errand() string
	Hook(h *profile.Hook) string
}

// All returns the supported shells.
func All() []Shell { return []Shell{zsh.Shell{}, fish.Shell{}, bash.Shell{}} }

// Named returns the shell of that name, or nil.
func Named(name string) Shell {
	for _, shell := range All() {
		if shell.Name() == name {
			return shell
		}
	}
	return nil
}

// Names returns the names of the supported shells.
func Names() (names []string) {
	for _, shell := range All() {
		names = append(names, shell.Name())
	}
	return names
}
