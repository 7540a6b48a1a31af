package startup

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
	"github.com/agentsh/agentsh/shells"
)

// Run becomes an agent, with an environment that reaches all that it starts. shell, unless
// it is empty, is the one for its commands. warn hears of files that had to be skipped.
func Run(argv []string, shell string, warn func(error)) error {
	s := Load()
	program, err := exec.LookPath(argv[0])
	if errors.Is(err, os.ErrPermission) {
		return launch.CannotRun(argv[0], os.ErrPermission)
	} else if err != nil && !errors.Is(err, exec.ErrDot) {
		return launch.NotFound(argv[0])
	}
	changes := profile.Setting(envvar.RunPID, strconv.Itoa(os.Getpid()))
	changes.Unset = []string{envvar.ShellPID, envvar.ErrandPID, envvar.Mode}
	if shell != "" {
		path, err := exec.LookPath(shell)
		if err != nil {
			return exit.BadInput(fmt.Errorf("the shell %s is not installed", names.Show(shell)))
		}
		changes = changes.Then(profile.Setting("SHELL", path))
	}
	id, env := s.identity(s.Named(s.nameOf(program, argv))), s.World.Env
	var reach []profile.Reach
	binary, err := RefreshHooks(s.Hooks(), shells.All()[0])
	if err == nil {
		reach = s.Hooks().Reach(id.Module.Name, env)
	}
	filled := profile.Setting("PATH", s.withPersonsFolders(id, env.Get("PATH")))
	guarding, problems := s.guardFor(id, binary, s.line(""), filled.AddedToPath(env)...)
	if problems = errors.Join(s.Problems(), problems); problems != nil {
		warn(problems)
	}
	environment := profile.Environment{Identity: id, Install: profile.Install{Shims: guarding.shims, Reach: reach}, Ruled: guarding.ruled, ForInterface: true}
	changes = changes.Then(environment.Changes(env)).Then(filled).Then(profile.LeadWithShims(guarding.shims, filled.Over(env), ""))
	s.recordArrival(id, places.WorkingDir(), launchOf(id, os.Getpid()))
	return launch.Become(program, argv, changes.Apply(os.Environ()))
}

// nameOf returns the id of the agent that a command starts, or else the program's name.
func (s *Session) nameOf(program string, argv []string) string {
	p := proc.Process{Name: proc.ProgramName(argv[0]), Args: argv}
	if p.FindScript(places.WorkingDir()); p.Script == "" {
		// The program itself may be npm's link to a script.
		p.Script = program
		p.Target, _ = filepath.EvalSymlinks(program)
	}
	if link := detect.Classify(p, s.Catalog.Modules); link.Harness != nil {
		return link.Module.Name
	}
	return proc.ProgramName(p.Script)
}
