package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// stale reports whether a marker is a leftover: a CLI agent once started the
// tmux server or the editor that hosts this terminal, and every shell there has
// inherited the marker since.
func (d *Detector) stale(m *rules.Module, marker *rules.Condition, evidence string) bool {
	if m == nil {
		return false
	}
	if m = d.Catalog.Find(m.Name); len(m.Harnesses) == 0 || m.DrivesTmux {
		return false
	}
	host := d.terminalHost()
	if host == nil {
		return false
	}
	environ, err := d.World.Processes.Environ(host.PID)
	if err != nil {
		return false
	}
	carried := *d.World
	carried.Env = proc.EnvOf(environ...)
	if !marker.Holds(&carried) {
		return false
	}
	for link := range d.Chain.All {
		if link.Harness != nil && link.Module.Name == m.Name {
			return false
		}
	}
	d.leftBehind = slices.Concat(d.leftBehind, marker.Markers(&carried), m.Match.Markers(&carried))
	for _, export := range m.Exports {
		name, value, exact := strings.Cut(export, "=")
		if now := d.World.Env.Get(name); now != "" && now == carried.Env.Get(name) && (!exact || now == value) && names.IsVariable(name) {
			d.leftBehind = append(d.leftBehind, name)
		}
	}
	d.discounted = append(d.discounted, fmt.Sprintf("%s: left behind in %s, which hosts this terminal", evidence, host))
	return true
}

// terminalHost returns the parent of the session's leader, if the session has
// an interactive shell on a terminal with no harness below it.
func (d *Detector) terminalHost() *Link {
	if !d.World.HasTerminal() {
		return nil
	}
	var shell *Link
	for link := range d.Chain.All {
		switch {
		case link.Harness != nil:
			return nil
		case shell != nil && link.Session != shell.Session:
			return link
		case shell == nil && d.Chain.IsTerminalShell(link):
			shell = link
		}
	}
	return nil
}
