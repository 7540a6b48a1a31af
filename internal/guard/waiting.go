package guard

import "slices"

// Cure is how a program is run so that it does not wait for a person. The zero
// Cure runs it as it was typed.
type Cure struct {
	// Before are arguments to put before the typed ones.
	Before []string
	// Piped runs it with its stdout on a pipe, where it asks nothing.
	Piped bool
}

// IsZero reports whether the program runs as it was typed.
func (c Cure) IsZero() bool { return c.Before == nil && !c.Piped }

// CureFor returns the Cure for a command.
func CureFor(name string, args []string) Cure {
	if waits := find(name).waits; waits != nil {
		return waits(args)
	}
	return Cure{}
}

// sudoNeverAsks adds -n, so that sudo fails where it would wait for a password.
// It leaves alone a call that has another source for one, or that -n would break.
func sudoNeverAsks(args []string) Cure {
	if len(args) == 0 || sudoSyntax.parse(args).has("n", "non-interactive", "S", "stdin", "A", "askpass",
		"h", "help", "V", "version", "K", "remove-timestamp") || slices.Equal(args, []string{"-k"}) {
		return Cure{}
	}
	return Cure{Before: []string{"-n"}}
}

// A pager whose output is no terminal copies its input.
func pager([]string) Cure { return Cure{Piped: true} }
