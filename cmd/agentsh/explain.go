package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"

	"github.com/agentsh/agentsh/internal/startup/profile"
)

type explainCmd struct{}

func (explainCmd) Help() string {
	return `Shows the names of variables and processes, never their values or arguments.

Examples:

    agentsh explain
    CLAUDECODE=1 agentsh explain`
}

func (explainCmd) Run() error {
	s := startup.Load()
	if err := s.Problems(); err != nil {
		return exit.BadInput(err)
	}
	verdict := s.Verdict()
	who := "a person"
	if verdict.IsAgent {
		who = fmt.Sprintf("an agent, %q", verdict.Name)
		if verdict.Module != nil {
			who += " (" + verdict.Module.Title() + ")"
		}
	}
	section("Verdict", who)
	section("Because", verdict.Reason)
	section("Not counted", verdict.Discounted...)
	section("Terminal", map[bool]string{true: "yes", false: "nobody is at one"}[s.World.AtTerminal()])
	section("Ancestors", ancestors(s.Chain)...)
	section("Stdout", detect.DetectOutput(s.World, s.Chain).Reason)
	section("A shell gets", shellGets(s, verdict)...)
	lists, problems := policy.For(verdict.ID, s.Config, s.Dirs).In(places.WorkingDir())
	section("Rules", describeRules(lists, filepath.Join(s.Dirs.Config, config.FileName))...)
	if problems != nil {
		section("Not applied", strings.Split(problems.Error(), "\n")...)
	}
	section("Files read", s.Config.Sources...)
	return nil
}

func section(title string, lines ...string) {
	title += ":"
	for _, line := range lines {
		fmt.Printf("%-14s%s\n", title, line)
		title = ""
	}
}

func ancestors(chain *detect.Chain) (lines []string) {
	for link := range chain.All {
		line := link.String()
		switch {
		case link.Harness != nil:
			line += ", a harness: " + link.Label()
		case chain.IsTerminalShell(link):
			line += ", an interactive shell on a terminal"
		case link.Relay != nil:
			line += ", a relay"
		}
		lines = append(lines, line)
	}
	if !errors.Is(chain.End(), detect.ErrTop) {
		lines = append(lines, chain.End().Error())
	}
	return lines
}

func shellGets(s *startup.Session, verdict detect.Verdict) []string {
	var reach []string
	for _, r := range s.Hooks().Reach(verdict.ID, nil) {
		reach = append(reach, r.Variable+", so that the hook reaches the agents started from it")
	}
	switch {
	case !verdict.IsAgent:
		return append([]string{"AGENT_DETECTED=false"}, reach...)
	case s.OnErrand(verdict):
		return []string{"AGENT_DETECTED=true and nothing more: the harness started it for a hook or for the person"}
	}
	agent := profile.Identify(s.Config, verdict, s.Dirs)
	variables := (&profile.Environment{Identity: agent, Install: profile.Install{Shims: shimdir.In(s.Dirs.State)}}).Names(s.World.Env)
	lines := []string{
		"AGENT_DETECTED=true and AGENTSH_AGENT",
		"its own prompt",
		"no correction, history expansion, failing globs or noclobber",
		fmt.Sprintf("no alias or function for %d commands such as rm, ls, grep and cd, unless it adds a rule", len(agent.Dropped())),
		"values that never wait in " + strings.Join(variables, ", "),
		"no guard",
	}
	if agent.WantsPlainPrompt() {
		lines[1] = fmt.Sprintf("the prompt %q", agent.Prompt)
	}
	if agent.Guard.Enabled {
		lines[len(lines)-1] = "the guard, and shims that keep deleted files for undo"
	}
	if len(agent.Keep) > 0 {
		lines = append(lines, "left alone: "+strings.Join(agent.Keep, ", "))
	}
	if agent.SkipRC {
		lines = append(lines, "none of the rc file below agentsh's first block")
	}
	return append(lines, reach...)
}
