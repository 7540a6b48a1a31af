package main

import (
	"errors"
	"fmt"

	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/undo"
)

type allowCmd struct {
	ID  string `arg:"" optional:"" help:"The refusal, from its message or \"agentsh log\". By default, the newest."`
	Yes bool   `short:"y" help:"Do not ask."`
}

func (*allowCmd) Help() string {
	return `It holds once, for the same arguments in the same folder, for ten minutes. What the command destroys on this machine is still kept for undo. Only a person can run it.

Examples:

    agentsh allow
    agentsh allow 5f3a09c1 --yes`
}

func (c *allowCmd) Run() error {
	s := loadAtStart()
	if err := s.requirePerson("agentsh allow"); err != nil {
		return err
	}
	e, err := s.store("").Find(c.ID, undo.Refused)
	if errors.Is(err, undo.ErrNoEntry) {
		return badInput(err)
	} else if err != nil {
		return err
	}
	if e.Outcome != undo.Refused {
		return badInput(fmt.Errorf("entry %s is no refusal; %w", e.ID, undo.ErrNoEntry))
	}
	fmt.Printf("At %s, %s was refused `%s` in %s:\n  %s.\n", e.Time.Local().Format("Jan 2 15:04"), names.Show(e.Agent), names.Show(e.Command),
		shorten(string(e.Dir), "", s.dirs.Home), names.Show(e.Why))
	printPaths("It would destroy:", e.AllPaths(), s.dirs.Home)
	if !c.Yes {
		if err := confirm("Let it run once?"); err != nil {
			return err
		}
	}
	if err := e.Approve(); err != nil {
		return err
	}
	fmt.Printf("The agent can run the same command in the same folder once, within %.0f minutes.\n", undo.ApprovalLasts.Minutes())
	return nil
}
