package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// listPacks also tries each pack's examples.
func listPacks(g *policy.Policy, lists config.Guard) (problems error) {
	for _, name := range g.PackNames() {
		pack, err := g.Pack(name)
		state := "off"
		if slices.Contains(g.BuiltinPacksOn(lists), name) {
			state = "on by default, for a sure loss only"
		}
		if at := slices.IndexFunc(lists.Packs, func(p config.PackName) bool { return p.Name == name }); at >= 0 {
			state = "on, by " + names.Show(lists.Packs[at].Source)
		}
		fmt.Printf("%s (%s)\n  %s\n  programs: %s\n", names.Show(name), state, names.Show(pack.Description), strings.Join(g.PackPrograms(name), ", "))
		if pack.Source != "" {
			fmt.Printf("  from: %s\n", names.Show(pack.Source))
		}
		problems = errors.Join(problems, err)
		for _, example := range g.WrongExamples(pack) {
			problems = errors.Join(problems, fmt.Errorf("the rules of the pack %s do not bear out its example %q", names.Show(name), example))
		}
	}
	return exit.BadInput(problems)
}

// describeRules says where each rule of a policy comes from.
func describeRules(lists config.Guard, userFile string) (lines []string) {
	add := func(kind, text, source string) {
		lines = append(lines, fmt.Sprintf("%s %q, from %s", kind, text, names.Show(source)))
	}
	for _, words := range lists.Allow {
		add("allow", strings.Join(words, " "), userFile)
	}
	for _, rule := range lists.Deny {
		add("deny", strings.Join(rule.Words, " "), rule.Source)
	}
	for _, place := range lists.Protect {
		add("protect", place.Pattern, place.Source)
	}
	for _, branch := range lists.Branches {
		add("protect the branch", branch.Pattern, branch.Source)
	}
	for _, pack := range lists.Packs {
		add("pack", pack.Name, pack.Source)
	}
	if lists.DefaultPacks {
		lines = append(lines, "the built-in packs, by default, for a sure loss only")
	}
	return lines
}
