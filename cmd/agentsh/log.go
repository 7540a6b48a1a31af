package main

import (
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type logCmd struct {
	Path    string `arg:"" optional:"" help:"Show only the history of this file or folder."`
	All     bool   `help:"Show every project."`
	JSON    bool   `help:"Print it all as JSON."`
	Number  *int   `short:"n" placeholder:"N" help:"Show the newest N. The table shows 18, and JSON all."`
	Scripts bool   `help:"Give each deletion by a script a row of its own."`
	inFolder
}

func (*logCmd) Help() string {
	return `A step's changes are those that happened while it ran. What changed between steps has rows of its own.

Examples:

    agentsh log
    agentsh log src/app.txt
    agentsh log --json -n 1`
}

type logEntry struct {
	ID      string   `json:"id"`
	Time    string   `json:"time"`
	Agent   string   `json:"agent"`
	Dir     string   `json:"dir"`
	Command string   `json:"command"`
	Outcome string   `json:"outcome"`
	Paths   []string `json:"paths"`
	Bytes   int64    `json:"bytes"`
	Script  bool     `json:"script"`
}

func logEntryOf(e *keep.Entry) logEntry {
	return logEntry{
		ID: e.ID, Time: e.Time.Format(time.RFC3339), Agent: e.Agent, Dir: string(e.Dir), Command: e.Command,
		Outcome: e.Outcome, Paths: e.AllPaths(), Bytes: e.Bytes, Script: e.Script,
	}
}

type logStep struct {
	ID      string             `json:"id"`
	Time    string             `json:"time"`
	Agent   string             `json:"agent"`
	Dir     string             `json:"dir"`
	Command string             `json:"command"`
	Paths   []string           `json:"paths"`
	LeftOut []string           `json:"leftOut"`
	Entries []string           `json:"entries"`
	Partial bool               `json:"partial"`
	Session string             `json:"session"`
	Git     []history.GitEvent `json:"git"`
}

func logStepOf(w history.Worked) logStep {
	return logStep{
		ID: w.ID, Time: w.Time.Format(time.RFC3339), Agent: w.Agent, Dir: w.Dir, Command: w.Command,
		Paths: w.Paths, LeftOut: w.LeftOut, Entries: w.Entries, Partial: w.IsPartial, Session: w.Session, Git: w.Git,
	}
}

type logBetween struct {
	ID      string             `json:"id"`
	Time    string             `json:"time"`
	Author  history.Author     `json:"author"`
	Dir     string             `json:"dir"`
	Paths   []string           `json:"paths"`
	LeftOut []string           `json:"leftOut"`
	Git     []history.GitEvent `json:"git"`
}

func logBetweenOf(w history.Worked) logBetween {
	return logBetween{w.ID, w.Time.Format(time.RFC3339), w.Between, w.Dir, w.Paths, w.LeftOut, w.Git}
}

type logSession struct {
	ID    string   `json:"id"`
	Agent string   `json:"agent"`
	Start string   `json:"start"`
	End   string   `json:"end"`
	Steps int      `json:"steps"`
	Paths []string `json:"paths"`
}

func logSessionOf(s *history.Session) logSession {
	paths := append([]string{}, slices.Sorted(maps.Keys(s.Paths))...)
	return logSession{s.ID, s.Agent, s.Start.Format(time.RFC3339), s.End.Format(time.RFC3339), s.Steps, paths}
}

func (c *logCmd) Run() error {
	const oneScreen = 18
	q := history.Query{Most: oneScreen, WithScripts: c.Scripts}
	if c.Number != nil {
		q.Most = *c.Number
	} else if c.JSON {
		q.Most = math.MaxInt
	}
	if q.Most < 0 {
		return exit.BadInput(errors.New("-n needs a number that is not negative"))
	}
	s := startup.LoadAtStart()
	h := s.History()
	h.Look()
	s.UpkeepIf(h.Prune())
	dir, err := c.dir()
	if err != nil {
		return err
	}
	switch {
	case c.Path != "":
		q.Path = h.ThroughLink(h.Resolve(dir, c.Path))
		q.Project = h.ProjectOfPath(q.Path)
	case !c.All:
		q.Project = h.ProjectOf(dir)
	}
	problem := h.Problem()
	if c.JSON {
		return errors.Join(printLogAsJSON(h, q, problem != nil), problem)
	}
	log := h.Log(q)
	warn(log.Damage)
	if problem != nil && len(log.Lines) == 0 {
		return problem
	}
	table := logTable{screen: newScreen(s), History: h, project: q.Project.Path}
	table.print(log)
	return errors.Join(table.show(), problem)
}

func printLogAsJSON(h *history.History, q history.Query, hasProblem bool) error {
	entries, steps := []logEntry{}, []logStep{}
	all, damage := h.AllEntries(q.Path, q.Most)
	warn(damage)
	for _, e := range all {
		entries = append(entries, logEntryOf(e))
	}
	listing, between, sessions := h.List(q), []logBetween{}, []logSession{}
	for _, w := range listing.Steps {
		steps = append(steps, logStepOf(w))
	}
	for _, w := range listing.Between {
		between = append(between, logBetweenOf(w))
	}
	for _, session := range listing.Sessions {
		sessions = append(sessions, logSessionOf(session))
	}
	if hasProblem && len(entries) == 0 {
		return nil // an empty list would be a lie
	}
	return printJSON(map[string]any{"entries": entries, "steps": steps, "between": between, "sessions": sessions})
}
