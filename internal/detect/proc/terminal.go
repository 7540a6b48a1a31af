package proc

import (
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// The streams alone do not tell: powerlevel10k's instant prompt redirects all
// three while the rc file runs.
func terminal() (has, at bool) {
	if IsTerminal(os.Stderr) || IsTerminal(os.Stdin) || IsTerminal(os.Stdout) {
		return true, true
	}
	return controllingTerminal()
}
