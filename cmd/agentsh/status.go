package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/install/dropin"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/columns"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type statusCmd struct {
	JSON bool `help:"Print it as JSON."`
	inFolder
}

type statusReport struct {
	history.Status
	Agents []dropin.Coverage `json:"agents"`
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
	h, out := s.History(), newScreen(s)
	status := h.Status(dir)
	status.Enabled = s.Config.For("").Checkpoints
	problem := h.Problem()
	if problem == nil && status.Enabled {
		problem = h.WriteProblem()
	}
	agents := s.Coverage()
	if c.JSON {
		return errors.Join(printJSON(statusReport{status, agents}), problem)
	}
	row := func(label, format string, args ...any) {
		out.linef("%s  %s", out.paint(bold, columns.Pad(label, 8)), fmt.Sprintf(format, args...))
	}
	switch {
	case status.Project == "":
		row("Project", "none: %s gets no checkpoints, since %s", h.Show(dir), status.WhyNot)
	case status.Last.IsZero():
		row("Project", "%s", h.Show(status.Project))
		row("Agent", "no command has reached agentsh here lately; if one has run, `agentsh doctor` tells why")
	default:
		row("Project", "%s", h.Show(status.Project))
		row("Agent", "%s, last at %s", names.Show(status.Agent), when(status.Last))
		start := "is " + when(status.Start)
		if status.Start.IsZero() {
			start = "is damaged, or no longer kept"
		}
		row("Back to", "%s, in %s; `start` %s", when(status.Oldest), count(status.Steps, "step"), start)
	}
	if !status.Enabled {
		row("Off", "`enabled` is false under [checkpoints], so nothing new is recorded")
	}
	row("Space", "%s of %s, for all projects", names.Size(status.Bytes), names.Size(status.MaxBytes))
	for _, agent := range agents {
		row("Sees", "%s: %s", names.Show(agent.Label), agent.Describe(when))
	}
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
	const most = 60
	ids := startup.LoadAtStart().History().RecentIDs(places.WorkingDir(), most)
	_, err := fmt.Println(strings.Join(slices.Concat([]string{"start"}, ids, []string{"5m", "20m", "1h", "yesterday"}), " "))
	return err
}
