package detect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
)

// origin returns the ancestor from which this process has the variables of an agent's shell, or nil.
//
// That is the process which they name, if it is an ancestor. But some harnesses replay the exports of
// an earlier shell, whose pid comes along. It is then the nearest ancestor that was started without them.
func (d *Detector) origin() *Link {
	variable := envvar.ShellPID
	if d.pidIn(variable) == 0 {
		variable = envvar.RunPID
	}
	named := d.pidIn(variable)
	if named == 0 {
		return nil
	}
	for link := range d.Chain.All {
		if link.PID == named {
			return link
		}
	}
	for link := range d.Chain.All {
		environ, _ := d.World.Processes.Environ(link.PID)
		lacksThem := isIntact(environ) && !slices.Contains(environ, variable+"="+strconv.Itoa(named))
		if link.adoptsOrphans() || lacksThem {
			return link
		}
	}
	return nil
}

// isIntact is false of an environment that cannot be read, or that its program has written
// a title over, as perl does for `$0 = "name"`.
func isIntact(environ []string) bool {
	isVariable := func(entry string) bool { return strings.Contains(entry, "=") }
	return len(environ) > 0 && isVariable(environ[0])
}

// runsCommands is true of a shell that was given a line, or reads its lines from stdin.
func (l *Link) runsCommands() bool { return l.IsShell() && !l.ShellInvocation().Script }

// EnvironOfRun returns the environment of the ancestor that `agentsh run` has become, or nil.
func (d *Detector) EnvironOfRun() []string {
	for link := range d.Chain.All {
		environ, _ := d.World.Processes.Environ(link.PID)
		if slices.Contains(environ, envvar.RunPID+"="+strconv.Itoa(link.PID)) {
			return environ
		}
		// A person's shell lies between.
		if slices.Contains(environ, envvar.Detected+"=false") || d.Chain.IsTerminalShell(link) {
			return nil
		}
	}
	return nil
}
