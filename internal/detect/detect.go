// Package detect decides whether an agent or a person is in charge, and who
// reads stdout.
package detect

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
)

// environmentReaders are set by editors that start a shell only to copy a
// person's environment.
var environmentReaders = []string{"VSCODE_RESOLVING_ENVIRONMENT", "INTELLIJ_ENVIRONMENT_READER"}

// Verdict is the decision.
type Verdict struct {
	IsAgent bool   `json:"isAgent"`
	Name    string `json:"name"`
	ID      string `json:"id"` // the name of the agent's module, if it has one
	Reason  string `json:"reason"`

	Module *rules.Module `json:"-"`
	// Final: this is a person whatever a shell plugin might say.
	Final bool `json:"-"`
	// Discounted is the evidence for an agent that did not count, and why.
	Discounted []string `json:"-"`
	// Stale are the variables that an agent left behind in the terminal's host.
	Stale []string `json:"-"`
}

// Detector holds what a verdict is drawn from.
type Detector struct {
	World   *proc.World
	Catalog *rules.Catalog
	Chain   *Chain
	// StrongOnly leaves weak markers out, as the hook does.
	StrongOnly bool

	discounted, leftBehind []string
}

// New returns a Detector for the process that w describes.
func New(w *proc.World, catalog *rules.Catalog) *Detector {
	return &Detector{World: w, Catalog: catalog, Chain: ChainOf(w, catalog.Modules)}
}

// Here returns a Detector for this process.
func Here(catalog *rules.Catalog) *Detector {
	w := proc.Here()
	return New(&w, catalog)
}

func mode(env proc.Env) string { return strings.ToLower(strings.TrimSpace(env.Get(envvar.Mode))) }

// CheckMode refuses a mode that Verdict would take for auto.
func CheckMode(env proc.Env) error {
	switch mode(env) {
	case "", "auto", "human", "agent":
		return nil
	}
	return errors.New(envvar.Mode + " must be auto, human or agent")
}

// Verdict decides.
func (d *Detector) Verdict() Verdict {
	d.discounted, d.leftBehind = nil, nil
	switch mode(d.World.Env) {
	case "human":
		return Verdict{Reason: envvar.Mode + "=human", Final: true}
	case "agent":
		v := d.fromEvidence()
		v.IsAgent, v.Name, v.Reason = true, cmp.Or(v.Name, "agent"), envvar.Mode+"=agent"
		return v
	}
	for _, name := range environmentReaders {
		if d.World.Env.Get(name) != "" {
			return Verdict{Reason: "an editor is reading a person's environment (" + name + ")", Final: true}
		}
	}
	return d.fromEvidence()
}

// AnySignOfAgent is true even where AGENTSH_MODE says that this is a person.
func (d *Detector) AnySignOfAgent() bool {
	if d.World.Env.Get(envvar.Detected) == "true" || d.Verdict().IsAgent || d.fromEvidence().IsAgent {
		return true
	}
	// A person's terminal may itself run in a harness, as under Warp.
	for link := range d.Chain.All {
		if link.Harness != nil || d.Chain.IsTerminalShell(link) {
			return link.Harness != nil
		}
	}
	return false
}

// Named returns the verdict for a shell that is known to be this agent's.
func (d *Detector) Named(name string) Verdict {
	v := Verdict{IsAgent: true, Name: name, Module: d.Catalog.Find(name)}
	if v.Module != nil {
		v.ID = v.Module.Name
	}
	return v
}

func (d *Detector) fromEvidence() Verdict {
	v := d.byAnnouncement()
	if !v.IsAgent {
		v = d.byMarkers()
	}
	if !v.IsAgent {
		v = d.byAncestry()
	}
	if !v.IsAgent {
		v = d.byDescent(v)
	}
	if v.Module != nil {
		v.Module = d.Catalog.Find(v.Module.Name)
		v.ID, v.Name = v.Module.Name, cmp.Or(v.Name, v.Module.Name)
	}
	v.Discounted, v.Stale = d.discounted, d.leftBehind
	return v
}

// OwnAnnouncement reports whether AI_AGENT was set by an agent's shell, and not by the agent.
func OwnAnnouncement(env proc.Env) bool {
	return env.Get(rules.NameVariable) == env.Get(envvar.Agent) && slices.Contains(strings.Fields(env.Get(envvar.Changed)), rules.NameVariable)
}

// byDescent finds an agent that agentsh itself has found, or was told of, further up. Else it returns person.
func (d *Detector) byDescent(person Verdict) Verdict {
	v := d.Named(d.World.Env.Get(envvar.Agent))
	if run := d.pidIn(envvar.RunPID); run != 0 && (run == d.World.PID || d.Chain.holdsAtOrAbove(nil, run)) {
		v.Reason = "`agentsh run` started the agent"
	} else if OwnAnnouncement(d.World.Env) && d.belowAgentsShell() {
		v.Reason = "this runs below an agent's shell, which has set " + rules.NameVariable
	} else {
		return person
	}
	return v
}

// belowAgentsShell is false in a new shell on a terminal, which may be a person's.
func (d *Detector) belowAgentsShell() bool {
	for link := range d.Chain.All {
		if link.PID == d.pidIn(envvar.ShellPID) {
			break
		}
		if d.Chain.IsTerminalShell(link) {
			return false
		}
	}
	return true
}

func (d *Detector) byAnnouncement() Verdict {
	for _, variable := range d.Catalog.NameVariables {
		value := d.World.Env.Get(variable)
		name := strings.TrimSpace(value)
		if name == "" || variable == rules.NameVariable && OwnAnnouncement(d.World.Env) {
			continue
		}
		module := d.Catalog.Announced(name)
		if d.isOthersErrand(name, module) {
			continue
		}
		if !d.stale(module, &rules.Condition{Type: rules.EnvValue, Name: variable, Value: value}, variable) {
			return Verdict{IsAgent: true, Name: name, Module: module, Reason: variable + " is set"}
		}
	}
	return Verdict{}
}

func (d *Detector) byMarkers() Verdict {
	w := d.World
	if d.StrongOnly {
		watched := *w
		watched.AtTerminal = func() bool { return true }
		w = &watched
	}
	var found []Verdict
	for _, m := range d.Catalog.Modules {
		condition, suffix := &m.Match, ""
		if !condition.Holds(w) {
			if condition, suffix = &m.Weak, ", and nobody is at a terminal"; !condition.Holds(w) {
				continue
			}
		}
		evidence := cmp.Or(strings.Join(condition.Evidence(w), ", "), "no marker, as its rule allows")
		if suffix != "" && w.AtTerminal() {
			d.discounted = append(d.discounted, evidence+": people who use "+m.Title()+" have this too, and there is a terminal")
		} else if !d.stale(m, condition, evidence) {
			found = append(found, Verdict{IsAgent: true, Module: m, Reason: "found " + evidence + suffix})
		}
	}
	if len(found) == 0 {
		return Verdict{}
	}
	if len(found) > 1 {
		harness := d.Chain.NearestHarness()
		for _, v := range found {
			if harness != nil && harness.Module.Name == v.Module.Name {
				v.Reason += "; of the agents whose markers are set, it is the nearest ancestor"
				return v
			}
		}
	}
	return found[0]
}

func (d *Detector) byAncestry() Verdict {
	if d.Chain.TerminalShell() != nil {
		return Verdict{Reason: "no marker counts, and the shell is an interactive one on a terminal"}
	}
	consumer, _, _ := d.Chain.Consumer()
	if consumer == nil || consumer.Harness == nil || d.knownOnlyByExecutable(consumer) {
		return Verdict{Reason: "no marker counts, and no harness runs this command"}
	}
	return Verdict{IsAgent: true, Module: consumer.Module, Reason: "run by " + consumer.Label() + ", " + consumer.String()}
}

// knownOnlyByExecutable is true of a harness started under another name. No
// shell builtin can see that, and the hook must agree with the binary.
func (d *Detector) knownOnlyByExecutable(harness *Link) bool {
	named := harness.Process
	named.Exe = ""
	return named.Name != proc.RenamedThread && !harness.Harness.Matches(rules.NewCandidate(&named))
}
