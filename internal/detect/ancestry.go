package detect

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
)

// MaxDepth is the number of ancestors that are ever looked at.
const MaxDepth = 32

// ErrTop ends a chain that has no more ancestors to see.
var ErrTop = errors.New("no more ancestors are visible")

// Link is one ancestor. It is a harness, a relay or neither.
type Link struct {
	proc.Process
	Harness, Relay *rules.Pattern
	Module         *rules.Module // that knows the harness
}

// Label names the harness for people.
func (l *Link) Label() string { return cmp.Or(l.Harness.Label, l.Module.Title()) }

// IsShell reports whether the process is a shell.
func (l *Link) IsShell() bool { return l.Relay != nil && l.Relay.Shell }

func (l *Link) String() string { return fmt.Sprintf("%q (pid %d)", l.Name, l.PID) }

// Classify says what a process is. The first module to know it decides.
func Classify(p proc.Process, modules []*rules.Module) *Link {
	link := &Link{Process: p}
	candidate := rules.NewCandidate(&link.Process)
	for _, m := range modules {
		for i := range m.Harnesses {
			if m.Harnesses[i].Matches(candidate) {
				link.Harness, link.Module = &m.Harnesses[i], m
				return link
			}
		}
		for i := range m.Relays {
			if m.Relays[i].Matches(candidate) {
				link.Relay = &m.Relays[i]
				return link
			}
		}
	}
	return link
}

// Chain is a process's ancestors, nearest first. Each is read when first asked for.
type Chain struct {
	world   *proc.World
	modules []*rules.Module
	links   []*Link
	end     error
}

// ChainOf returns the chain above the process that w describes.
func ChainOf(w *proc.World, modules []*rules.Module) *Chain {
	return &Chain{world: w, modules: modules}
}

// All yields the ancestors until the chain ends; End then says why.
func (c *Chain) All(yield func(*Link) bool) {
	for i := 0; i < len(c.links) || c.grow(); i++ {
		if !yield(c.links[i]) {
			return
		}
	}
}

// End is the reason that the chain ends, once All has reached it.
func (c *Chain) End() error { return c.end }

func (c *Chain) grow() bool {
	if c.end != nil {
		return false
	}
	pid := c.world.Parent
	if n := len(c.links); n > 0 {
		pid = c.links[n-1].Parent
	}
	switch {
	case pid <= 0:
		c.end = ErrTop
	case len(c.links) == MaxDepth:
		c.end = fmt.Errorf("gave up after %d ancestors", MaxDepth)
	case c.holds(pid):
		c.end = fmt.Errorf("process %d is its own ancestor", pid)
	default:
		p, err := c.world.Processes.Process(pid)
		if err == nil {
			c.links = append(c.links, Classify(p, c.modules))
		} else if c.end = err; !errors.Is(err, proc.ErrUnsupported) {
			c.end = fmt.Errorf("cannot read process %d: %w", pid, err)
		}
	}
	return c.end == nil
}

func (c *Chain) holds(pid int) bool {
	for _, link := range c.links {
		if link.PID == pid {
			return true
		}
	}
	return false
}

// Consumer returns the first ancestor that is not a relay, and the relays below it.
func (c *Chain) Consumer() (consumer *Link, relays []*Link, err error) {
	for link := range c.All {
		if link.Relay == nil {
			return link, relays, nil
		}
		relays = append(relays, link)
	}
	return nil, relays, c.end
}

// NearestHarness returns the closest harness, whatever lies between, or nil.
func (c *Chain) NearestHarness() *Link {
	for link := range c.All {
		if link.Harness != nil {
			return link
		}
	}
	return nil
}

// TerminalShell returns the first interactive shell on a terminal among the
// relays below the consumer, or nil.
func (c *Chain) TerminalShell() *Link {
	for link := range c.All {
		if link.Relay == nil {
			break
		}
		if c.IsTerminalShell(link) {
			return link
		}
	}
	return nil
}

// IsTerminalShell reports whether the ancestor is an interactive shell on a terminal.
func (c *Chain) IsTerminalShell(link *Link) bool {
	if !link.IsShell() {
		return false
	}
	started := link.ShellInvocation()
	if !started.Interactive && (started.Command || started.Script) {
		return false
	}
	stdin, _ := c.world.Processes.Stream(link.PID, 0)
	// powerlevel10k's instant prompt puts /dev/null on stdin while the rc file runs.
	return stdin.Kind == proc.Terminal || link.HasTerminal && (started.Interactive || stdin.Kind == proc.Other)
}
