package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh"
	"github.com/agentsh/agentsh/internal/install/dropin"
)

// agentChanges are the part of `setup` that is about the agents' own hooks.
type agentChanges struct {
	dropin.Set
	// agreed go with the startup files. Each of the offers takes a yes of its own.
	agreed, offers []dropin.Change
}

// planAgents also lists the changes.
func (c *setupCmd) planAgents(set dropin.Set) agentChanges {
	a := agentChanges{Set: set}
	for _, change := range set.Plan(c.Remove) {
		isOffer := change.IsOffer && !c.Shared
		showAgentChange(change, isOffer, c.DryRun)
		switch {
		case change.Obstacle != nil:
		case isOffer:
			a.offers = append(a.offers, change)
		default:
			a.agreed = append(a.agreed, change)
		}
	}
	return a
}

func showAgentChange(c dropin.Change, isOffer, inFull bool) {
	agent := c.Agent.Title()
	switch {
	case c.Obstacle != nil && c.Removes:
		fmt.Printf("%s %v. Take agentsh's hooks out of it yourself.\n", c.Path, c.Obstacle)
	case c.Obstacle != nil:
		fmt.Printf("%s %v, so the edits of %s will not be seen.\n", c.Path, c.Obstacle, agent)
	case c.Delete:
		fmt.Printf("Delete %s, which agentsh created\n", c.Path)
	case c.Removes:
		fmt.Printf("Remove agentsh's hooks from %s\n", c.Path)
	case isOffer:
		fmt.Printf("Only if you agree, or with --shared: add hooks to %s, to see the edits of %s\n", c.Path, agent)
	case c.IsOffer:
		fmt.Printf("Add hooks to %s, to see the edits of %s\n", c.Path, agent)
	case c.Create:
		fmt.Printf("Create %s, to see the edits of %s\n", c.Path, agent)
	default:
		fmt.Printf("Renew the hooks in %s\n", c.Path)
	}
	if inFull {
		for line := range strings.Lines(c.Text) {
			fmt.Print("    ", line)
		}
	}
}

// askForOffers adds those that the person accepts to the agreed changes.
func (a *agentChanges) askForOffers() {
	if !agentsh.IsInteractive(agentsh.AskOptions{}) {
		return
	}
	for _, c := range a.offers {
		if confirm(fmt.Sprintf("Add the hooks to %s? The rest of it stays as it is.", c.Path)) == nil {
			a.agreed = append(a.agreed, c)
		}
	}
}

func (a *agentChanges) apply() (err error) {
	var notices []string
	for _, c := range a.agreed {
		problem := a.Apply(&c)
		err = errors.Join(err, problem)
		if notice := c.Agent.Hooks.Notice; problem == nil && !c.Removes && notice != "" {
			notices = append(notices, notice)
		}
	}
	for _, notice := range slices.Compact(notices) {
		fmt.Println(notice)
	}
	return err
}
