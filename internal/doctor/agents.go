package doctor

import (
	"fmt"
	"os/exec"

	"github.com/agentsh/agentsh/internal/rules"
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
