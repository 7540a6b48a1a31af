// Package doctor checks an installation, by reading it and by starting the
// user's real shells as agents do.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/install/dropin"
	"github.com/agentsh/agentsh/internal/ui/names"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/shells"
)

// The statuses of a Finding. Only a Fault keeps agentsh from doing its job.
const (
	OK      = "ok"
	Warning = "warning"
	Fault   = "fault"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

// Doctor examines the installation that its Planner describes.
type Doctor struct {
	*install.Planner
	History *history.History
	// Agents are the installed ones.
	Agents []dropin.Coverage
	// Progress, if not nil, is told how far the reading of the store has come.
	Progress func(done, of int)
	// Limit is how long a shell may take to start.
	Limit  time.Duration
	Report func(Finding)
}

// Run makes every check. It reads before it starts a shell, which would renew a stale hook.
func (d *Doctor) Run() {
	d.checkPath()
	hookFault := d.Check(shells.All()...)
	isSetUp := d.IsSetUp()
	if isSetUp {
		d.reportHook(hookFault)
		d.checkBlocks()
	} else {
		d.Report(Finding{"setup", Fault, "`agentsh setup` has not been run, so agents that read no rc file are not reached", "run `agentsh setup`"})
	}
	d.checkStore()
	d.verifyStore()
	d.checkAgents()
	d.reportCoverage()
	d.checkRules()
	d.checkTmux()
	d.checkShells(isSetUp)
}

func (d *Doctor) checkPath() {
	const check = "PATH"
	first, err := exec.LookPath("agentsh")
	switch {
	case err != nil:
		d.Report(Finding{check, Warning, "agentsh is not on PATH", "add the folder that holds it, usually ~/.local/bin; the hook works without"})
	case !files.Same(first, d.Binary):
		d.Report(Finding{
			check, Fault, "another agentsh comes first on PATH: " + first,
			"remove it if it is an old copy, or put the folder of " + d.Binary + " before it",
		})
	default:
		d.Report(Finding{check, OK, first, ""})
	}
}

func (d *Doctor) reportHook(err error) {
	const check, cure = "hook", "run `agentsh setup`"
	switch {
	case err == nil:
		d.Report(Finding{check, OK, "current, in " + d.Dirs.State, ""})
	case errors.Is(err, fs.ErrNotExist):
		d.Report(Finding{check, Fault, "there is no hook in " + d.Dirs.State, cure})
	case errors.Is(err, install.ErrStale):
		d.Report(Finding{check, Fault, "the hook is stale: " + err.Error(), cure})
	default:
		d.Report(Finding{check, Fault, err.Error(), "look at who changed it, delete " + d.Dirs.State + ", and " + cure})
	}
}

func (d *Doctor) checkBlocks() {
	const check = "startup files"
	changes := d.Plan(false)
	for _, c := range changes {
		finding := Finding{check, Fault, "agentsh's lines are missing from " + c.Path, "run `agentsh setup`"}
		switch {
		case c.Obstacle != nil:
			finding.Detail, finding.Cure = c.Path+" "+c.Obstacle.Error(), "do what `agentsh setup` says of it"
		case c.Top == "":
			finding.Status, finding.Detail = Warning, c.Path+" has agentsh's lines, but the shell does not read it"
		case c.Moved:
			finding.Status, finding.Detail = Warning, "agentsh's lines in "+c.Path+" are misplaced, altered or from an earlier release: they belong at the very top and the very end"
		}
		d.Report(finding)
	}
	if len(changes) == 0 {
		d.Report(Finding{check, OK, "every block is in place", ""})
	}
}

func (d *Doctor) checkStore() {
	h := d.History
	if err := h.Problem(); err != nil {
		d.Report(Finding{"undo", Fault, err.Error(), "do what that says; until then, nothing can be brought back"})
		return
	}
	if err := h.WriteProblem(); err != nil {
		d.Report(Finding{"undo", Fault, err.Error(), "free some space on that disk, or let yourself write there"})
		return
	}
	entries, _ := h.Entries.Size()
	const text = "%s of at most %s in %d entries and the checkpoints"
	detail := fmt.Sprintf(text, names.Size(h.Size()), names.Size(h.Entries.MaxSize), entries)
	if !h.IsEmpty() {
		detail += ", in " + strings.Join(h.Folders(), " and ")
	}
	if !h.Entries.Enabled {
		detail = "off; " + detail
	}
	d.Report(Finding{"undo", OK, detail, ""})
}

func (d *Doctor) verifyStore() {
	if d.History.IsEmpty() {
		return
	}
	progress := d.Progress
	if progress == nil {
		progress = func(int, int) {}
	}
	checked, err := d.History.Verify(progress)
	if err != nil {
		const cure = "check the disk; files that are still there are recorded anew, and `agentsh undo --forget` drops the rest"
		d.Report(Finding{"store", Fault, strings.ReplaceAll(err.Error(), "\n", "; "), cure})
		return
	}
	d.Report(Finding{"store", OK, fmt.Sprintf("all %d stored versions are sound", checked), ""})
}

// checkTmux asks a running server for the variables that it gives new windows.
func (d *Doctor) checkTmux() {
	ctx, cancel := context.WithTimeout(context.Background(), d.Limit)
	defer cancel()
	out, err := exec.CommandContext(ctx, "tmux", "show-environment", "-g").Output()
	if err != nil {
		return
	}
	w := proc.Here()
	w.Env, w.AtTerminal, w.Parent = proc.EnvOf(strings.Split(string(out), "\n")...), func() bool { return true }, 0
	if verdict := detect.New(&w, &d.Config.Catalog).Verdict(); verdict.IsAgent {
		d.Report(Finding{
			"tmux", Warning, fmt.Sprintf("an agent's marker is left in the tmux server (%s), so other tools take its shells for an agent's", verdict.Reason),
			"restart the server, or run `tmux set-environment -gu NAME` for each marker",
		})
		return
	}
	d.Report(Finding{"tmux", OK, "the server holds no marker", ""})
}
