package startup

import (
	"os/exec"
	"slices"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/history/events"
	"github.com/agentsh/agentsh/internal/install/dropin"
)

// DropIns returns the files by which the agents' own hooks call this binary.
func (s *Session) DropIns() dropin.Set { return s.Hooks().DropIns() }

// ForgetSessions is for when the hooks are taken out.
func (s *Session) ForgetSessions() { s.notes().Forget() }

// Coverage says how much is seen of each agent that is installed, or that has been at work.
func (s *Session) Coverage() []dropin.Coverage {
	list, set := []dropin.Coverage{}, s.DropIns()
	lastCommand, lastEdit := s.notes().LastSeen(events.Commands), s.notes().LastSeen(events.Edits)
	for _, m := range s.Catalog.Modules {
		if !m.IsAgent() || s.Catalog.Find(m.Name) != m {
			continue
		}
		c := dropin.Coverage{Agent: m.Name, Label: m.Title(), Commands: lastCommand(m.Name), Edits: lastEdit(m.Name)}
		if c.WasSeen() || isInstalled(set, m) {
			c.Hooks, c.Why = set.StateOf(m)
			list = append(list, c)
		}
	}
	return list
}

func isInstalled(set dropin.Set, m *rules.Module) bool {
	if m.Hooks.Exist() {
		return set.IsInstalled(m)
	}
	return len(m.Harnesses) > 0 && slices.ContainsFunc(m.Commands(), func(command string) bool {
		_, err := exec.LookPath(command)
		return err == nil
	})
}
