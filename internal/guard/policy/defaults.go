package policy

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
)

// defaultsName, under `packs`, keeps the default beside the packs that are named.
const defaultsName = "default"

// asksForDefaults is false where the user has a pack of that name.
func (p *Policy) asksForDefaults(wanted config.PackName) bool {
	return wanted.Name == defaultsName && p.userPacks()[defaultsName] == ""
}

// BuiltinPacksOn returns the built-in packs that refuse at least a sure loss.
func (p *Policy) BuiltinPacksOn(lists config.Guard) (on []string) {
	if lists.DefaultPacks || slices.ContainsFunc(lists.Packs, p.asksForDefaults) {
		return builtinNames
	}
	for _, wanted := range lists.Packs {
		if slices.Contains(builtinNames, wanted.Name) {
			on = append(on, wanted.Name)
		}
	}
	return on
}

// BuiltinPrograms returns the programs whose shims can see a sure loss.
func (p *Policy) BuiltinPrograms(lists config.Guard) (programs []string) {
	on := p.BuiltinPacksOn(lists)
	if len(on) == 0 || !lists.Enabled {
		return nil
	}
	programs = slices.Concat(cmdline.Runners, cmdline.ContainerTools)
	for _, name := range on {
		ruleLines(name, func(_, named, _ string) {
			for program := range strings.SplitSeq(named, "|") {
				if !slices.Contains(programs, program) {
					programs = append(programs, program)
				}
			}
		})
	}
	return programs
}

// InterpretersFor returns the interpreters if a line may give one a command of the built-in packs.
// They get a shim for no other line, since build tools look at where an interpreter lies.
func InterpretersFor(line cmdline.Line) []string {
	switch {
	case line.Mentions("manage.py", "-m django") && line.Mentions("flush", "reset_db"):
	case line.Mentions("-m alembic") && line.Mentions("downgrade"):
	case line.Mentions("artisan") && line.Mentions("migrate:", "db:wipe"):
	default:
		return nil
	}
	return cmdline.Interpreters
}

// MayBeInBuiltinPack tells, without parsing a pack, whether one may have a rule for a command.
func MayBeInBuiltinPack(c cmdline.Command) bool {
	return slices.ContainsFunc(builtinNames, func(name string) bool { return linesFor(name, c) != "" })
}

// SureLoss returns the rule of a built-in pack by which a command loses what nothing can bring back, or nil.
func (p *Policy) SureLoss(c cmdline.Command, setting Setting) *Denial {
	if !MayBeInBuiltinPack(c) {
		return nil
	}
	lists, _ := p.withProjects(c.Dir)
	for _, name := range p.BuiltinPacksOn(lists) {
		excerpt := excerptFor(name, c)
		if excerpt == nil {
			continue
		}
		pack, _ := config.ParsePack(name, name+".toml", excerpt)
		for _, rule := range pack.Rules {
			m := matcher{p, c.Program(), c.Args(), rule}
			if rule.Words[0] == m.program && m.matches() && m.isSure(c, setting) {
				return m.denial()
			}
		}
	}
	return nil
}

// isSure reports whether a command that matches the rule loses data that someone would miss.
func (m matcher) isSure(c cmdline.Command, setting Setting) bool {
	if m.rule.Strict || m.onlyTells() || m.losesNoRows() {
		return false
	}
	variables := m.variablesFor(c, setting)
	return !m.isThrowaway(c, setting, variables) && !m.isRecordedSQLite(c, variables)
}

// onlyTells knows the short ways to ask for help or a dry run. -h before a word names a host.
func (m matcher) onlyTells() bool {
	telling := []string{"--version", "-?", "--generate-cli-skeleton"}
	switch m.program {
	case "rake", "rails":
		telling = append(telling, "-n", "-T", "--tasks", "-D", "--describe", "-W", "--where", "-h")
	case "dropdb":
		telling = append(telling, "-V")
	}
	if slices.ContainsFunc(m.args, func(arg string) bool { return slices.Contains(telling, arg) }) {
		return true
	}
	if len(m.args) == 0 {
		return m.program == "dropdb" // it prints its usage
	}
	return m.args[len(m.args)-1] == "-h"
}
