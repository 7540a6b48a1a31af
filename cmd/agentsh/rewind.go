package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type rewindCmd struct {
	When   string   `arg:"" moment:"" help:"A step's id, for the moment before it; start, for before the agent began; or a time such as 20m or 14:05."`
	Paths  []string `arg:"" optional:"" paths:"" help:"Rewind only these."`
	DryRun bool     `short:"n" help:"Say what would change, and change nothing."`
	To     string   `placeholder:"DIR" help:"Write the files into this folder, and leave the project alone."`
	Yes    bool     `short:"y" help:"Do not ask."`
	inFolder
}

func (*rewindCmd) Help() string {
	return `It records the present first, so "agentsh undo" takes it back. It does not touch .git, or what checkpoints leave out.

Examples:

    agentsh rewind start
    agentsh rewind 20m src/app.txt
    agentsh rewind 9b07 --to ~/before`
}

func (c *rewindCmd) Run() error {
	s := startup.LoadAtStart()
	t := s.Timeline()
	dir, err := c.dir()
	if err != nil {
		return err
	}
	order := history.Order{Command: "agentsh rewind", Agent: s.Verdict().Name, DryRun: c.DryRun}
	if order.To, err = realFolder(c.To); err != nil {
		return exit.BadInput(err)
	}
	moment, err := t.At(c.When, dir)
	if err != nil {
		return err
	}
	scope, err := t.ScopeAt(moment, dir, c.Paths)
	if err != nil {
		return err
	}
	rewind := moment.Rewind(scope)
	if c.To != "" {
		rewind.Only = nil
	}
	if !c.Yes && !c.DryRun && c.To == "" {
		preview := order
		preview.DryRun = true
		outcome, beyond := t.Rewind(rewind, preview)
		if printOutcome(newScreen(s), t, rewind, preview, outcome, beyond == nil); len(outcome.Changes) == 0 {
			return beyond
		}
		warn(beyond)
		if err := confirm("Rewind?"); err != nil {
			return err
		}
	}
	return carryOut(s, t, rewind, order)
}

func carryOut(s *startup.Session, t *history.Timeline, rewind checkpoint.Rewind, order history.Order) error {
	progress := &progress{last: time.Now()}
	rewind.Progress = progress.show
	outcome, err := t.Rewind(rewind, order)
	if progress.clear(); outcome != nil {
		printOutcome(newScreen(s), t, rewind, order, outcome, err == nil)
	}
	return err
}

func printOutcome(out *screen, t *history.Timeline, r checkpoint.Rewind, order history.Order, o *history.Outcome, isWhole bool) {
	changes, where := history.Files(o.Changes), t.Show(cmp.Or(order.To, r.To.Project))
	moment := fmt.Sprintf("before step %s (%s)", r.To.ID, r.To.Time.Local().Format("Jan 2 15:04"))
	switch {
	case len(changes) == 0 && isWhole:
		out.linef("The files are as they were %s already.", moment)
	case order.DryRun:
		out.linef("Going back to %s would change %s in %s:", moment, count(len(changes), "file"), where)
	case isWhole:
		out.linef("Went back to %s, which changed %s in %s:", moment, count(len(changes), "file"), where)
	default:
		out.linef("Went only partly back to %s. These were to change in %s:", moment, where)
	}
	most := 20
	if order.DryRun {
		most = len(changes)
	}
	for _, c := range changes[:min(most, len(changes))] {
		out.linef("  %s %s", out.paint(colourOfLetter[history.Letter(c)], history.Letter(c)), pathOf(c))
	}
	if len(changes) > most {
		out.linef("  and %d more", len(changes)-most)
	}
	for _, c := range o.LeftAlone {
		out.linef("%s stays as it is, since it was %s.", names.Show(c.Path), c.After.Kind.Why())
	}
	if was := r.To.Head; was != "" && order.To == "" && checkpoint.Head(r.To.Project) != was {
		out.linef("HEAD has moved since, and is left alone. It was at %s.", was)
	}
	if o.Entry != "" {
		out.linef("`agentsh undo` takes this back.")
	}
	_ = out.show()
}

// progress writes to stderr once a run has taken a second: one line on a terminal, and elsewhere a line now and then.
type progress struct {
	last    time.Time
	isDrawn bool
}

func (p *progress) show(done, of int) {
	if time.Since(p.last) < time.Second {
		return
	}
	if p.last, p.isDrawn = time.Now(), proc.IsTerminal(os.Stderr); p.isDrawn {
		fmt.Fprintf(os.Stderr, "\r%d of %d files ", done, of)
		return
	}
	p.last = p.last.Add(4 * time.Second)
	fmt.Fprintf(os.Stderr, "%d of %d files\n", done, of)
}

func (p *progress) clear() {
	if p.isDrawn {
		fmt.Fprintf(os.Stderr, "\r%30s\r", "")
	}
}
