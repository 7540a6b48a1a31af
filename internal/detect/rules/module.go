package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/ui/names"
)

// NameVariable is the variable in which any agent may announce its name.
const NameVariable = "AI_AGENT"

// Module is all that is known about one agent.
type Module struct {
	Name, Label string
	Aliases     []string
	Order       int
	// Match holds only for an agent. Weak holds for people too, and so counts
	// only where nobody is at a terminal.
	Match, Weak       Condition
	Harnesses, Relays []Pattern
	Repository        Repository
	// OwnPrompt: the agent parses a prompt of its own making.
	OwnPrompt bool
	// Reach says how its commands are reached, and Reason why. Ran is the version
	// that was really run; without one, all this comes from reading.
	Reach, Reason, Ran string
	// ReadsENV: it runs `sh -i`, and is installed if one of these paths in HOME exists.
	ReadsENV []string
	// Settings are its own files in HOME, which are watched at every step. None may be one for credentials.
	Settings []string
	// Supervisor is an argument of a shell of its own, which starts the one for a command.
	Supervisor string
	// TypesInput: its model can type into a running command.
	TypesInput bool
	// PersonTypes: on a terminal, it hands the keyboard to the person while a command runs.
	PersonTypes bool
	// WaitsForJobs: it reads a command's output to the end, which a background job can put off for ever.
	WaitsForJobs bool
	// WellKnown: the common detection libraries know its markers, and each has its own name for it.
	WellKnown bool
	// Errand holds in the shells that it starts for the person's own hooks, and in none for a command.
	Errand Condition
	// Exports are the NAME or NAME=VALUE of the variables that come with its markers.
	Exports []string
	// DrivesTmux: its markers in a tmux server are not stale.
	DrivesTmux bool
	// Snapshot is text in the command of the shell whose functions, aliases
	// and options the agent records, and replays before each of its commands.
	Snapshot string
	// Probes are the lines that it runs to learn about a shell, and Wrappers those that
	// start another shell for a command. A * stands for any text.
	Probes, Wrappers []string
	// SessionVariable holds, in its commands, the id that its hooks give for the session.
	SessionVariable string
	Hooks           Hooks
	// Source is the user's file that defines it; empty if it is built in.
	Source string
}

// The values of Reach.
const (
	ByHook     = "hook"
	ByRun      = "run"
	NotReached = "none"
)

// Commands returns the names by which a person may start the agent.
func (m *Module) Commands() (list []string) {
	for _, harness := range m.Harnesses {
		list = append(list, harness.Names...)
	}
	return slices.DeleteFunc(append(list, m.Name), func(name string) bool { return !names.IsVariable(strings.ReplaceAll(name, "-", "_")) })
}

// IsProbe reports whether a line is one of the Probes.
func (m *Module) IsProbe(line string) bool { return fitsAny(m.Probes, line) }

// IsWrapper reports whether a line is one of the Wrappers.
func (m *Module) IsWrapper(line string) bool { return fitsAny(m.Wrappers, line) }

func fitsAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return fits(pattern, text) })
}

func fits(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, found := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return text == pattern
	}
	for _, part := range parts[1 : len(parts)-1] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}

// Repository is how a repository is set up for an agent.
type Repository struct {
	ID    string // the provider's id, if not the module's name
	Order int    // providers with an order come first
	// Files are relative to the root. A final slash asks for a directory.
	Files []string
}

// IsAgent is false for a module that only adds relays.
func (m *Module) IsAgent() bool {
	return len(m.Relays) == 0 || m.Match.Type != "" || m.Weak.Type != "" || len(m.Harnesses) > 0
}

// Title is the label, or else the name.
func (m *Module) Title() string { return cmp.Or(m.Label, m.Name) }

// Rank sorts modules: by their order, and those with none last.
func (m *Module) Rank() int { return cmp.Or(m.Order, math.MaxInt32) }

// Catalog is the modules in force, in the order in which they are tried.
type Catalog struct {
	Modules []*Module
	// NameVariables are tried in order for an agent's own name.
	NameVariables []string
}

// Add appends the content of the user's file at source.
func (c *Catalog) Add(file File, source string) {
	for i := range file.Modules {
		file.Modules[i].Source = source
		c.Modules = append(c.Modules, &file.Modules[i])
	}
	if name := file.NameVariable; name != "" && !slices.Contains(c.NameVariables, name) {
		c.NameVariables = append(c.NameVariables, name)
	}
}

// Find returns the module that a person means by name, or nil. A user's module
// adds to a built-in one of the same name, so the last of that name is returned.
func (c *Catalog) Find(name string) *Module {
	if m := c.named(name); m != nil {
		return m
	}
	folded := names.Fold(name)
	for _, m := range c.Modules {
		if folded != "" && m.IsAgent() && m.answersTo(folded) {
			return c.named(m.Name)
		}
	}
	return nil
}

func (c *Catalog) named(name string) (last *Module) {
	for _, m := range c.Modules {
		if m.Name == name {
			last = m
		}
	}
	return last
}

func (m *Module) answersTo(folded string) bool {
	for _, alias := range m.Aliases {
		if names.FoldsTo(alias, folded) {
			return true
		}
	}
	return names.FoldsTo(m.Name, folded) || names.FoldsTo(m.Label, folded) || names.FoldsTo(m.Repository.ID, folded)
}

// Resolve is Find with an error that suggests the nearest name.
func (c *Catalog) Resolve(name string) (*Module, error) {
	if m := c.Find(name); m != nil {
		return m, nil
	}
	var known []string
	for _, m := range c.Modules {
		if m.IsAgent() {
			known = append(append(known, m.Name), m.Aliases...)
		}
	}
	nearest, _ := names.Nearest(name, known)
	return nil, fmt.Errorf("unknown agent %q; the nearest is %q, and `agentsh agents` lists them all", name, nearest)
}

// Announced returns the module that a value of AI_AGENT names, or nil. Agents
// append versions and roles: "pi", "name@1.0", "claude-code_2-1-358_agent".
func (c *Catalog) Announced(value string) *Module {
	const longestName = 100
	value = value[:min(len(value), longestName)]
	for {
		if m := c.Find(value); m != nil {
			return m
		}
		cut := strings.LastIndexAny(value, "_@/: ")
		if cut <= 0 {
			return nil
		}
		value = value[:cut]
	}
}
