package rules

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// NameLimit is the length at which Linux cuts a process's name; macOS keeps
// one character more.
const NameLimit = 15

// Pattern recognises the process of a harness or a relay.
type Pattern struct {
	Label  string
	Covers []string // other products that run as the same process
	// Names are whole names, or end in * to stand for any ending.
	Names []string
	// Scripts are parts of the path of the script that an interpreter runs.
	Scripts []string
	// Commands, if any, are the only first arguments that match, and
	// NotCommands are arguments that mark an unrelated namesake.
	Commands, NotCommands []string
	CommandLine           string // a regular expression, if not empty
	// Shell marks a relay whose arguments are those of a shell.
	Shell bool
	// Sandbox marks a process that stands in for a harness which it hides.
	Sandbox bool
	// OpensRedirections marks a harness that holds the other end of `> file` and `| cat` too.
	OpensRedirections bool
	// Func, if set, replaces the other tests. The Go API uses it.
	Func func(*proc.Process) bool
}

// Candidate is a process with the names by which it may be known.
type Candidate struct {
	*proc.Process
	Names []string
}

// NewCandidate collects a process's names, once for all patterns.
func NewCandidate(p *proc.Process) Candidate {
	c := Candidate{p, make([]string, 0, 5)}
	for _, name := range [...]string{p.Name, p.Program(), proc.Base(p.Exe), proc.Base(p.Script), proc.Base(p.Target)} {
		if name != "" && !slices.Contains(c.Names, name) {
			c.Names = append(c.Names, name)
		}
	}
	return c
}

// Matches reports whether the process is the one that the pattern describes.
func (p *Pattern) Matches(c Candidate) bool {
	if p.Func != nil {
		return p.Func(c.Process)
	}
	if !p.matchesName(c) && !p.matchesScript(c) {
		return false
	}
	if len(p.Commands) > 0 && (len(c.Args) < 2 || !slices.Contains(p.Commands, c.Args[1])) {
		return false
	}
	// A namesake's options, and their values, may come before its command.
	if slices.ContainsFunc(c.Operands, func(arg string) bool { return slices.Contains(p.NotCommands, arg) }) {
		return false
	}
	return p.CommandLine == "" || matches(p.CommandLine, strings.Join(c.Args, " "))
}

func (p *Pattern) matchesName(c Candidate) bool {
	for _, pattern := range p.Names {
		for _, name := range c.Names {
			if proc.NameMatches(pattern, name) {
				return true
			}
		}
		// With no arguments to read, a name that was cut short is all there is.
		if len(c.Args) == 0 && len(c.Name) >= NameLimit && proc.NameMatches(c.Name+"*", pattern) {
			return true
		}
	}
	return false
}

func (p *Pattern) matchesScript(c Candidate) bool {
	return c.Script != "" && slices.ContainsFunc(p.Scripts, func(part string) bool {
		return holdsElements(c.Script, part) || holdsElements(c.Target, part)
	})
}

// holdsElements reports whether part is a run of whole elements of path, so
// that "@acme/cli" is not found in "@acme/cli-monitor".
func holdsElements(path, part string) bool {
	return strings.Contains(path, part) && strings.Contains("/"+path+"/", "/"+part+"/")
}
