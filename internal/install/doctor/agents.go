package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/install/dropin"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// checkAgents names the installed agents that the hook does not reach.
func (d *Doctor) checkAgents() {
	for _, m := range d.Config.Catalog.Modules {
		if m.Reach != rules.ByRun {
			continue
		}
		for _, command := range m.Commands() {
			if path, err := exec.LookPath(command); err == nil {
				d.Report(Finding{
					"agents", Warning, fmt.Sprintf("%s looks like %s, which needs `agentsh run`. %s", path, m.Title(), m.Reason),
					fmt.Sprintf("add this to your rc file: alias %s='agentsh run %[1]s'", command),
				})
				break
			}
		}
	}
}

// reportCoverage says of each installed agent whether its commands and its edits are seen.
func (d *Doctor) reportCoverage() {
	when := func(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }
	for _, c := range d.Agents {
		finding := Finding{"agents", Warning, c.Label + ": " + c.Describe(when), ""}
		switch {
		case c.Hooks == dropin.Lacking:
			finding.Cure = "run `agentsh setup`"
		case c.Hooks == dropin.Offered:
			finding.Cure = "run `agentsh setup --shared`"
		case c.Hooks == dropin.Blocked:
			finding.Cure = "correct that file or move it away, and run `agentsh setup`"
		case c.IsSilent():
			finding.Cure = "restart the agent, and see that its settings allow hooks in this folder"
		default:
			finding.Status = OK
		}
		d.Report(finding)
	}
}

// checkRules reports a bad project file or pack, and suggests the packs that are off and whose programs are installed.
func (d *Doctor) checkRules() {
	g := policy.For("", d.Config, d.Dirs)
	lists, problems := g.In(places.WorkingDir())
	if problems != nil {
		d.Report(Finding{"rules", Fault, strings.ReplaceAll(problems.Error(), "\n", "; "), "correct the file; until then, the rules that can be read hold"})
	}
	for _, name := range g.PackNames() {
		installed := slices.DeleteFunc(g.PackPrograms(name), func(program string) bool { return shimdir.OnPath(program) == "" })
		isNamed := slices.ContainsFunc(lists.Packs, func(p config.PackName) bool { return p.Name == name })
		if len(installed) > 0 && !isNamed && !slices.Contains(g.BuiltinPacksOn(lists), name) {
			d.Report(Finding{"packs", OK, fmt.Sprintf("%s is off, and has rules for %s; to turn it on, add %q to `packs` under [guard]", name, strings.Join(installed, ", "), name), ""})
		}
	}
}
