package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/shells"
)

type runCmd struct {
	Shell   string   `placeholder:"SHELL" help:"The shell for its commands, such as bash, if it goes by $SHELL."`
	Command []string `arg:"" passthrough:"" help:"The agent and its arguments."`
}

func (*runCmd) Help() string {
	return `For agents that start no shell which reads the hook, and for unknown ones. The verdict, the variables and the shims arrive through the environment.

Examples:

    agentsh run crush
    agentsh run --shell bash -- claude --continue`
}

func (c *runCmd) Run() error {
	argv, err := passedThrough(c.Command, "run", "agentsh run crush")
	if err != nil {
		return err
	}
	program, err := exec.LookPath(argv[0])
	if errors.Is(err, os.ErrPermission) {
		return cannotRun(argv[0], os.ErrPermission)
	} else if err != nil && !errors.Is(err, exec.ErrDot) {
		return exitError{exitNotFound, fmt.Errorf("%s: command not found", names.Show(argv[0]))}
	}
	s := load()
	if err := s.problems(); err != nil {
		fmt.Fprintln(os.Stderr, message(err))
	}
	a := profile.ForAgent(s.config, s.Named(s.nameOf(program, argv)), s.dirs)
	if c.Shell != "" {
		shell, err := exec.LookPath(c.Shell)
		if err != nil {
			return badInput(fmt.Errorf("the shell %s is not installed", names.Show(c.Shell)))
		}
		a.Env.Set = append(a.Env.Set, envvar.Variable{Name: "SHELL", Value: shell})
	}
	binary, err := s.hooks().Refresh(shells.All()[0])
	if err == nil {
		a.Install.Reach = s.hooks().Reach(a.Module.Name)
	}
	if err := s.prepareGuard(&a, binary, ""); err != nil {
		fmt.Fprintln(os.Stderr, message(err))
	}
	a.Launches = true
	a.Env.Set = append(a.Env.Set, envvar.Variable{Name: envvar.RunPID, Value: strconv.Itoa(os.Getpid())})
	a.Env.Unset = append(a.Env.Unset, envvar.ShellPID, envvar.Mode)
	a.Export(s.World.Env)
	a.LeadWithShims(s.World.Env, "")
	return become(program, argv, a.Env.Apply(os.Environ()))
}

// nameOf returns the id of the agent that a command starts, or else the program's name.
func (s *situation) nameOf(program string, argv []string) string {
	p := proc.Process{Name: proc.ProgramName(argv[0]), Args: argv}
	if p.FindScript(workingDir()); p.Script == "" {
		// The program itself may be npm's link to a script.
		p.Script = program
		p.Target, _ = filepath.EvalSymlinks(program)
	}
	if link := detect.Classify(p, s.Catalog.Modules); link.Harness != nil {
		return link.Module.Name
	}
	return proc.ProgramName(p.Script)
}
