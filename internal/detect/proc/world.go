package proc

import (
	"os"
	"strings"
	"sync"
)

// Env looks a variable up, as os.LookupEnv does.
type Env func(name string) (value string, set bool)

// Get returns the value, or "" if the variable is not set.
func (e Env) Get(name string) string {
	value, _ := e(name)
	return value
}

// EnvOf makes an Env from NAME=value entries.
func EnvOf(entries ...string) Env {
	values := make(map[string]string, len(entries))
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return func(name string) (string, bool) {
		value, set := values[name]
		return value, set
	}
}

// World is a process's surroundings. Each fact is fetched when first needed.
type World struct {
	Env Env
	// AtTerminal reports whether a standard stream is a terminal, or the
	// process is in the foreground of its controlling terminal.
	AtTerminal func() bool
	// HasTerminal is true in the background too.
	HasTerminal func() bool
	Exists      func(path string) bool
	Processes   Table
	PID, Parent int
}

// Here returns the surroundings of this process.
func Here() World {
	terminal := sync.OnceValues(terminal)
	return World{
		Env:         os.LookupEnv,
		AtTerminal:  func() bool { _, at := terminal(); return at },
		HasTerminal: func() bool { has, _ := terminal(); return has },
		Exists: func(path string) bool {
			_, err := os.Stat(path)
			return err == nil
		},
		Processes: System(),
		PID:       os.Getpid(),
		Parent:    os.Getppid(),
	}
}
