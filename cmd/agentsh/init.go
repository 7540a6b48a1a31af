package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/rules"
	"github.com/agentsh/agentsh/shells"
)

type initCmd struct {
	Shell string `arg:"" enum:"${shells}" help:"One of ${enum}."`

	// What only the shell knows; see wire.go.
	hook, configDir, at, again string
	pid                        int
	interactive, afterPlugins  bool
}

func (*initCmd) Help() string {
	return `Most agents never read an rc file; "agentsh setup" reaches those too.

Examples:

    eval "$(agentsh init zsh)"
    eval "$(agentsh init bash)"
    agentsh init fish | source
    agentsh init pwsh | Out-String | Invoke-Expression`
}

func (c *initCmd) Run() error {
	_, err := os.Stdout.WriteString(c.script(shells.Named(c.Shell)))
	return err
}

func (c *initCmd) script(shell shells.Shell) string {
	if !slices.Contains(shells.All(), shell) {
		return shell.Exports(profile.Changes{Set: []envvar.Variable{{Name: envvar.Detected, Value: strconv.FormatBool(load().Verdict().IsAgent)}}})
	}
	if c.again != "" {
		s := loadAtStart()
		name := os.Getenv(envvar.Agent)
		return c.agentScript(s, shell, s.Named(name), s.hooks().Binary, true)
	}
	s := loadFrom(c.dirs())
	s.StrongOnly = c.hook != ""
	process := s.Shell(c.pid)
	started := process.ShellInvocation()
	// Such a shell has no flags to tell, and runs agentsh's line for a script too.
	c.interactive = c.interactive || started.AlwaysReadsRC && started.Interactive
	if c.caughtRunning() && s.Nested(c.pid) {
		return ""
	}
	verdict, warning := s.Verdict(), ""
	// A shell that its harness feeds through a pipe runs the agent's commands, and no script.
	script := c.caughtRunning() && process.Args != nil && !started.Command && !started.Interactive && (started.Script || !s.StartedByHarness(c.pid))
	script = script || started.AlwaysReadsRC && started.Script && !started.Interactive
	supervises := verdict.Module != nil && verdict.Module.Supervisor != "" && slices.Contains(process.Args, verdict.Module.Supervisor)
	if verdict.IsAgent && (script || supervises || s.OnErrand(verdict)) {
		verdictOnly := []envvar.Variable{{Name: envvar.Detected, Value: "true"}}
		if supervises {
			// The hook of the shell inside sees no harness for its parent, and needs a marker.
			verdictOnly = append(verdictOnly, envvar.Variable{Name: rules.NameVariable, Value: verdict.Name})
		}
		return shell.Exports(profile.Changes{Set: verdictOnly})
	}
	if script {
		return shell.Exports(profile.Changes{})
	}
	if err := s.problems(); err != nil && s.World.AtTerminal() {
		warning = shell.Warning(message(err), false)
	}
	hooks := s.hooks()
	// One shell's XDG_CONFIG_HOME must not turn the hook of all the others.
	if c.hook != "" && c.configDir != s.dirs.Config {
		hooks.Config = config.Load(c.configDir)
	}
	// Without a hook, as in a read-only HOME, the shell only loses its reach.
	binary, err := hooks.Refresh(shell)
	if verdict.IsAgent {
		return warning + c.agentScript(s, shell, verdict, binary, err == nil)
	}
	in := profile.Install{Binary: hooks.Binary}
	if err == nil {
		if in.Reach = s.hooks().Reach(""); c.interactive {
			hooks.Touch(shell)
		}
	}
	person := profile.ForPerson(s.config, verdict, s.World.Env, in)
	person.Brief, person.AskPlugins = c.caughtRunning(), person.AskPlugins && !c.afterPlugins
	return warning + shell.Person(&person)
}

func (c *initCmd) dirs() places.Dirs {
	dirs := places.Locate(os.LookupEnv)
	if c.hook != "" {
		dirs.State = filepath.Dir(c.hook)
		// The hook may run before the rc file has set XDG_CONFIG_HOME.
		if os.Getenv("XDG_CONFIG_HOME") == "" {
			dirs.Config = c.configDir
		}
	}
	return dirs
}

// caughtRunning is true of a shell that the hook caught running a command or a script.
func (c *initCmd) caughtRunning() bool {
	return c.hook != "" && !c.interactive && c.at != "agentsh-plugin"
}

// agentScript renders an agent's script. The shims lead to the binary installed.
func (c *initCmd) agentScript(s *situation, shell shells.Shell, verdict detect.Verdict, installed string, hooked bool) string {
	process := s.Shell(c.pid)
	started, command := process.ShellInvocation(), strings.Join(process.Operands, " ")
	a, env := profile.ForAgent(s.config, verdict, s.dirs), s.World.Env
	a.Binary = s.hooks().Binary
	problems, warning := s.prepareGuard(&a, installed, cmp.Or(env.Get("AGENTSH_LINE"), command)), ""
	if problems = errors.Join(s.config.RulesInDoubt, problems); problems != nil && c.again == "" {
		warning = shell.Warning(message(problems)+". Until the user mends this, only the guard's rules that could be read hold.", true)
	}
	a.CommandOnly, a.InBlock, a.AtTerminal = started.Command && (!started.AlwaysReadsRC || !started.Interactive), c.at == "agentsh-top" || c.again == "rc", proc.IsTerminal(os.Stdin)
	// What the harness asks for with -o or -O stays.
	for i, arg := range process.Args[:max(len(process.Args)-1, 0)] {
		if len(arg) > 1 && strings.ContainsAny(arg[:1], "-+") && strings.HasSuffix(strings.ToLower(arg), "o") {
			a.Keep = append(slices.Clip(a.Keep), process.Args[i+1])
		}
	}
	a.TakesSnapshot = s.TakesSnapshot(&a.Module)
	a.Brief = c.caughtRunning() && !started.Login
	a.PlainPrompt = a.PlainPrompt && (c.interactive || c.hook+c.again == "" || c.at == "agentsh-plugin")
	a.Replays = c.caughtRunning() && a.Shims != "" && a.Module.Snapshot != "" && !a.TakesSnapshot
	if started.Command && c.again == "" && !a.TakesSnapshot {
		if err := a.LoadDirenv(env, workingDir()); err != nil {
			warning += shell.Warning(message(err), true)
		}
		env = a.Env.Over(env)
	}
	// Codex reads .bashrc for its snapshot only if BASH_ENV is not set, and the hook is why it is.
	testsBashEnv := strings.Contains(command, "BASH_ENV") && strings.Contains(command, "$HOME/.bashrc") && env.Get("AGENTSH_BASH_ENV") == ""
	if testsBashEnv && strings.Contains(env.Get("BASH_ENV"), "/agentsh/") {
		a.Env.Unset = append(a.Env.Unset, "BASH_ENV")
	} else if hooked && !testsBashEnv && (c.again == "" || a.Shims != "") {
		a.Install.Reach = s.hooks().Reach(verdict.ID)
	}
	if c.again != "path" {
		a.Export(env)
	}
	startedWith := ""
	if started.Login && c.again != "path" {
		environ, _ := s.World.Processes.Environ(process.PID)
		startedWith = proc.EnvOf(environ...).Get("PATH")
	}
	a.LeadWithShims(env, startedWith)
	if c.again == "files" || c.again == "path" {
		return shell.Exports(a.Env)
	}
	if !a.Brief || a.InBlock || c.at == "agentsh-conf" {
		a.RC = install.Hazards(shell, s.dirs)
	}
	return warning + shell.Agent(&a)
}
