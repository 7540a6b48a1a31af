package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type statusCmd struct {
	JSON bool `help:"Print it as JSON."`
	inFolder
}

func (*statusCmd) Help() string {
	return `Examples:

    agentsh status
    agentsh status --json`
}

func (c *statusCmd) Run() error {
	s := startup.LoadAtStart()
	dir, err := c.dir()
	if err != nil {
		return err
	}
	t, out := s.Timeline(), newScreen(s)
	status := t.Status(dir)
	status.Enabled = s.Config.For("").Checkpoints
	problem := errors.Join(t.Checkpoints.Problem(), t.Entries.Problem())
	if c.JSON {
		return errors.Join(printJSON(status), problem)
	}
	row := func(label, format string, args ...any) {
		out.linef("%s  %s", out.paint(bold, fit(label, 8)), fmt.Sprintf(format, args...))
	}
	when := func(at time.Time) string { return at.Local().Format("Jan 2 15:04") }
	switch {
	case status.Project == "":
		row("Project", "none: %s gets no checkpoints, since %s", t.Show(dir), status.WhyNot)
	case status.Last.IsZero():
		row("Project", "%s", t.Show(status.Project))
		row("Agent", "no command has reached agentsh here lately; if one has run, `agentsh doctor` tells why")
	default:
		row("Project", "%s", t.Show(status.Project))
		row("Agent", "%s, last at %s", names.Show(status.Agent), when(status.Last))
		row("Back to", "%s, in %s; `start` is %s", when(status.Oldest), count(status.Steps, "step"), when(status.Start))
	}
	if !status.Enabled {
		row("Off", "`enabled` is false under [checkpoints], so nothing new is recorded")
	}
	row("Space", "%s of %s, for all projects", names.Size(status.Bytes), names.Size(status.MaxBytes))
	byReason := map[string][]string{}
	for _, left := range status.LeftOut {
		byReason[left.Why] = append(byReason[left.Why], names.Show(left.Path))
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		const most = 8
		paths := byReason[why]
		if len(paths) > most {
			paths = append(paths[:most], fmt.Sprintf("%d more", len(paths)-most))
		}
		row("Left out", "%s (%s)", strings.Join(paths, ", "), why)
	}
	return errors.Join(out.show(), problem)
}

// momentsCmd serves the completions.
type momentsCmd struct{}

func (momentsCmd) Run() error {
	const most = 30
	t, words := startup.LoadAtStart().Timeline(), []string{"start"}
	for _, step := range t.Checkpoints.Steps(t.Checkpoints.ProjectOf(places.WorkingDir()), most) {
		words = append(words, step.ID)
	}
	entries := t.Entries.IDs()
	_, err := fmt.Println(strings.Join(slices.Concat(words, entries[:min(len(entries), most)], []string{"5m", "20m", "1h"}), " "))
	return err
}
