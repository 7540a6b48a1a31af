package main

import (
	"cmp"
	"fmt"

	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/names"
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
	s := startup.LoadAtStart()
	if err := s.RequirePerson("agentsh allow"); err != nil {
		return err
	}
	e, err := s.History().Refusal(c.ID, places.WorkingDir())
	if err != nil {
		return err
	}
	fmt.Printf("At %s, %s was refused `%s` in %s:\n  %s.\n", e.Time.Local().Format("Jan 2 15:04"), names.Show(e.Agent), names.Show(cmp.Or(e.Words, e.Command)),
		shorten(string(e.Dir), "", s.Dirs), names.Show(e.Why))
	printPaths("It would destroy:", e.AllPaths(), s.Dirs)
	if !c.Yes {
		if err := confirm("Let it run once?"); err != nil {
			return err
		}
	}
	if err := e.Approve(); err != nil {
		return err
	}
	fmt.Printf("The agent can run the same command in the same folder once, within %.0f minutes.\n", keep.ApprovalLasts.Minutes())
	return nil
}

func printPaths(heading string, paths []string, dirs places.Dirs) {
	if len(paths) > 0 {
		fmt.Println(heading)
	}
	for _, path := range paths[:min(mostListed, len(paths))] {
		fmt.Println(" ", shorten(path, places.WorkingDir(), dirs))
	}
	if len(paths) > mostListed {
		fmt.Printf("  and %d more\n", len(paths)-mostListed)
	}
}
