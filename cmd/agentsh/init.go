package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells"
)

type initCmd struct {
	Shell string `arg:"" enum:"zsh,bash,fish" help:"One of zsh, bash or fish."`

	// What only the shell knows, from the hook.
	hook, configDir, at string
	pid                 int
	interactive         bool
	afterPlugins        bool
}

func (*initCmd) Help() string {
	return `Most agents never read an rc file; "agentsh setup" reaches those too.

Examples:

    eval "$(agentsh init zsh)"
    eval "$(agentsh init bash)"
    agentsh init fish | source`
}

// initShortcut also reads the flags that pass between agentsh and its own scripts.
func initShortcut(args []string) func() error {
	if len(args) == 0 || shells.Named(args[0]) == nil {
		return nil
	}
	c := &initCmd{Shell: args[0]}
	for _, arg := range args[1:] {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--hook":
			c.hook = value
		case "--config-dir":
			c.configDir = value
		case "--at":
			c.at = value
		case "--pid":
			c.pid, _ = strconv.Atoi(value)
		case "--flags":
			c.interactive = strings.Contains(value, "i")
		case "--after-plugins":
			c.afterPlugins = true
		default:
			return nil
		}
	}
	return c.Run
}

func (c *initCmd) Run() error {
	dirs := config.Locate(os.LookupEnv)
	if c.hook != "" {
		dirs.State = filepath.Dir(c.hook)
		// The hook may run before the rc file has set XDG_CONFIG_HOME.
		if os.Getenv("XDG_CONFIG_HOME") == "" {
			dirs.Config = c.configDir
		}
	}
	s, shell := loadFrom(dirs), shells.Named(c.Shell)
	s.StrongOnly = c.hook != ""
	if c.commandOnly() && (s.Nested(c.pid) || c.Shell == "fish" && s.RunsScript(c.pid)) {
		return nil
	}
	script := c.script(s, shell)
	if err := s.problems(); err != nil && s.World.AtTerminal() {
		script = shell.Warning(message(err)) + script
	}
	_, err := os.Stdout.WriteString(script)
	return err
}

// commandOnly is true of a shell that the hook caught running one command.
func (c *initCmd) commandOnly() bool {
	return c.hook != "" && !c.interactive && c.at != "agentsh-plugin"
}

func (c *initCmd) script(s *situation, shell shells.Shell) string {
	verdict := s.Verdict()
	if verdict.IsAgent && s.OnErrand(verdict) {
		return shell.Errand()
	}
	hooks := s.hooks()
	// One shell's XDG_CONFIG_HOME must not turn the hook of all the others.
	if c.hook != "" && c.configDir != s.dirs.Config {
		hooks.Config = config.Load(c.configDir)
	}
	// Without a hook, as in a read-only HOME, the shell only loses its reach.
	hooked := hooks.Renew(slices.Compact([]string{c.Shell, "bash"})...) == nil
	install := hooks.Install(hooked && s.config.For(verdict.ID).Reach)

	if !verdict.IsAgent {
		if hooked && c.interactive {
			hooks.Touch(c.Shell)
		}
		person := profile.ForPerson(s.config, verdict, s.World.Env)
		person.Install, person.Brief = install, c.commandOnly()
		person.AskPlugins = person.AskPlugins && !c.afterPlugins
		return shell.Person(&person)
	}
	agent := profile.ForAgent(s.config, verdict, s.World.Env)
	agent.Install, agent.PlainPrompt = install, agent.PlainPrompt && !c.commandOnly()
	if c.Shell == "fish" {
		agent.Command = s.ParentCommand()
	}
	if hooked && agent.Guard.Enabled && (agent.Guard.ShimsOnPath || c.Shell == "fish") {
		dir := guard.ShimDir(s.dirs.State)
		if guard.LinkShims(dir, hooks.Binary, slices.Concat(profile.GuardedPrograms, agent.Guard.Denied())) == nil {
			agent.Guard.Shims = dir
		}
	}
	return shell.Agent(&agent)
}
