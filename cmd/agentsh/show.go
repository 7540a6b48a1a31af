package main

import (
	"cmp"
	"slices"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type showCmd struct {
	ID    string   `arg:"" moment:"" help:"A session, a step or an entry from \"agentsh log\", by four characters or more of its id."`
	Paths []string `arg:"" optional:"" paths:"" help:"Of a step or a session, show only these."`
	patchFlags
}

func (*showCmd) Help() string {
	return `Examples:

    agentsh show 9b07
    agentsh show 9b07 .env`
}

func (c *showCmd) Run() error {
	s := startup.LoadAtStart()
	h, out := s.History(), newScreen(s)
	h.Look()
	dir, err := inFolder{}.dir()
	if err != nil {
		return err
	}
	target, err := h.Find(c.ID, dir)
	switch {
	case err != nil:
		return err
	case target.Row != nil:
		return c.showStep(out, h, target.Row, dir)
	case c.JSON:
		return printJSON(map[string]any{"entry": logEntryOf(target.Entry), "why": target.Entry.Why})
	}
	e := target.Entry
	heading := history.HeadingOf(e)
	heading.Command = cmp.Or(e.Words, e.Command)
	if e.IsNobodys() {
		heading.Agent = string(history.Unknown)
	}
	printHeading(out, h, "entry", heading)
	printEntry(out, h, e)
	if list, _ := h.WatchedIn([]*keep.Entry{e}, dir, c.Paths); len(list) > 0 {
		c.print(out, list)
	}
	return out.show()
}

func (c *showCmd) showStep(out *screen, h *history.History, row *history.Row, dir string) error {
	list, paths := h.WatchedIn(row.Entries, dir, c.Paths)
	changes, err := row.Patch(dir, paths)
	if err != nil {
		return err
	}
	if len(paths) > 0 || len(c.Paths) == 0 {
		list = append(list, changes.Each()...)
	}
	if c.JSON {
		name, about := rowAsJSON(row, changes)
		return printJSON(map[string]any{name: about, "changes": changesAsJSON(list)})
	}
	printRowHeading(out, h, row)
	for _, e := range slices.Backward(row.Entries) {
		if !e.IsRestore() {
			out.linef("%s  %s", out.paint(yellow, "entry "+e.ID), names.Show(cmp.Or(e.Words, e.Command)))
			printEntry(out, h, e)
		}
	}
	worked := row.Worked(changes.Scope())
	for _, e := range worked.Git {
		out.linef("%s %s", out.paint(yellow, e.Verb), names.Show(e.Words()))
	}
	switch {
	case len(list) > 0:
		out.linef("%s\n", out.paint(faint, whoseChanges(row)))
	case len(worked.LeftOut) > 0:
		out.linef("Only what is left out has changed: %s.", names.Some("path", worked.LeftOut))
	case len(worked.Git) > 0:
	case slices.ContainsFunc(row.Entries, func(e *keep.Entry) bool { return e.Watched != nil }):
		out.linef("Nothing else changed that is recorded.")
	case row.Certainty(changes) == history.AllKnown:
		out.linef("Nothing changed.")
	default:
		out.linef("Nothing changed that is recorded.")
	}
	c.print(out, list)
	return out.show()
}

func rowAsJSON(row *history.Row, changes patch.Patch) (name string, about any) {
	switch {
	case row.IsSession:
		return "session", logSessionOf(row.Session())
	case row.Between != "":
		return "between", logBetweenOf(row.Worked(changes.Scope()))
	}
	return "step", logStepOf(row.Worked(changes.Scope()))
}

func printRowHeading(out *screen, h *history.History, row *history.Row) {
	heading := row.Heading()
	switch {
	case row.IsSession:
		heading.Command = totalsOf(row.Session())
		printHeading(out, h, "session", heading)
		for _, part := range slices.Backward(row.Parts) {
			step := part.Heading()
			clock := step.Time.Local().Format("15:04")
			out.linef("    %s  %s  %s", out.paint(yellow, step.ID), clock, names.Show(step.Command))
		}
	case row.Between != "":
		heading.Agent = string(row.Between)
		printHeading(out, h, "changes", heading)
	default:
		printHeading(out, h, "step", heading)
	}
}

func whoseChanges(row *history.Row) string {
	switch {
	case row.Between == history.Other:
		return "No agent has reported these changes, so they are most likely yours."
	case row.Between == history.Unknown:
		return "These may be yours, an edit tool's, or those of one of two commands that ran at once."
	case row.IsSession:
		return "This is what changed during its steps."
	case row.HasEnd():
		return "This is what changed while it ran."
	}
	return "Its end was not seen, so this is all that changed until the next checkpoint."
}

func printHeading(out *screen, h *history.History, kind string, of history.Heading) {
	at, who := of.Time.Local().Format("Mon Jan 2 15:04:05"), names.Show(cmp.Or(of.Agent, "you"))
	out.linef("%s  %s  %s in %s", out.paint(yellow, kind+" "+of.ID), at, who, h.Show(of.Dir))
	out.linef("    %s", out.paint(bold, names.Show(of.Command)))
}

func printEntry(out *screen, h *history.History, e *keep.Entry) {
	if len(e.Changes()) > 0 {
		printWatched(out, h, e)
		return
	}
	paths := e.AllPaths()
	switch e.Outcome {
	case keep.Refused:
		out.linef("It was refused: %s.\n`agentsh allow %s` lets it through once.", names.Show(e.Why), e.ID)
	case keep.NotKept:
		out.linef("This was not kept: %s.", names.Show(e.Why))
	default:
		paths = e.Contents()
		const text = "It holds %s. `agentsh undo %s` brings that back, and with --to DIR puts it elsewhere."
		out.linef(text, names.Size(e.Bytes), e.ID)
	}
	for _, path := range paths {
		out.linef("  %s", shorten(path, string(e.Dir), h.Dirs))
	}
}

// printWatched only names the files, since they may hold secrets.
func printWatched(out *screen, h *history.History, e *keep.Entry) {
	out.linef("`agentsh undo %s` takes this back, and `agentsh show %[1]s PATH` prints a file's changes.", e.ID)
	for _, c := range e.Changes() {
		out.linef("  %s %s", out.paint(colourOfLetter[c.Letter()], c.Letter()), h.Show(string(c.Path)))
	}
}
