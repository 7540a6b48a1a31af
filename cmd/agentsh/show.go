package main

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type showCmd struct {
	ID    string   `arg:"" moment:"" help:"A step or an entry from \"agentsh log\", or a unique start of its id."`
	Paths []string `arg:"" optional:"" paths:"" help:"Of a step, show only these."`
	patchFlags
}

func (*showCmd) Help() string {
	return `Examples:

    agentsh show 9b07
    agentsh show 9b07 .env`
}

func (c *showCmd) Run() error {
	s := startup.LoadAtStart()
	t, out := s.Timeline(), newScreen(s)
	step, entry, err := t.Find(c.ID)
	if err != nil {
		return err
	}
	if entry != nil && c.JSON {
		return printJSON(map[string]any{"entry": logEntryOf(entry), "why": entry.Why})
	}
	if entry != nil {
		printEntry(out, t, entry)
		return out.show()
	}
	dir := places.WorkingDir()
	if !files.Within(dir, step.Project) {
		dir = step.Project
	}
	scope, err := history.Scope(step.Project, dir, c.Paths)
	if err != nil {
		return err
	}
	patch := t.PatchOf(step, t.After(step), scope)
	if c.JSON {
		worked := history.Worked{Step: step, Changes: history.Files(history.Known(slices.Clone(patch.Changes)))}
		return printJSON(map[string]any{"step": logStepOf(worked), "changes": changesAsJSON(patch.Each())})
	}
	printHeading(out, "step "+step.ID, step.Time, step.Agent, t.Show(step.Project), step.Command)
	if len(patch.Changes) == 0 {
		out.linef("Nothing changed.")
	} else {
		out.linef("%s\n", out.paint(faint, "This is all that changed until the next command, also by an edit tool or by you."))
	}
	c.print(out, patch.Each())
	return out.show()
}

func printHeading(out *screen, id string, at time.Time, agent, where, command string) {
	out.linef("%s  %s  %s in %s", out.paint(yellow, id), at.Local().Format("Mon Jan 2 15:04:05"), names.Show(cmp.Or(agent, "you")), where)
	out.linef("    %s", out.paint(bold, names.Show(command)))
}

func printEntry(out *screen, t *history.Timeline, e *keep.Entry) {
	printHeading(out, "entry "+e.ID, e.Time, e.Agent, t.Show(string(e.Dir)), cmp.Or(e.Words, e.Command))
	paths := e.AllPaths()
	switch e.Outcome {
	case keep.Refused:
		out.linef("It was refused: %s.\n`agentsh allow %s` lets it through once.", names.Show(e.Why), e.ID)
	case keep.NotKept:
		out.linef("This was not kept: %s.", names.Show(e.Why))
	default:
		paths = e.Contents()
		out.linef("It holds %s. `agentsh undo %s` brings that back, and with --to DIR puts it elsewhere.", names.Size(e.Bytes), e.ID)
	}
	for _, path := range paths {
		out.linef("  %s", shorten(path, string(e.Dir), t.Dirs))
	}
}
