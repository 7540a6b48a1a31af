package startup

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/shells"
)

// agentScript renders the script of a Snapshot, a Command or a Terminal.
func (s *start) agentScript(kind Kind, verdict detect.Verdict, in installed) string {
	shell, id, line := s.Shell, s.identify(verdict), s.command()
	arrival := s.arrival(kind, id, in)
	path := s.startingPath(kind, id)
	folder, tooSlow := s.folderEnv(kind, id, line, path.filled.Over(s.World.Env))
	filledIn := path.filled.Then(folder)
	added := filledIn.AddedToPath(s.World.Env)
	guarding, problems := s.guardFor(id, in.binary, line, added...)
	warning := ""
	if problems = errors.Join(s.Config.RulesInDoubt, problems); problems != nil && s.Again == "" {
		warning = shell.Warning(exit.Message(problems)+". Until the user mends this, only the guard's rules that could be read hold.", true)
	}
	if tooSlow != nil {
		warning += shell.Warning(exit.Message(tooSlow), true)
	}
	environment := s.environment(id, guarding, in)
	readsNoRC := s.isCaught() && !s.invoked.Login
	inBlock := s.At == TopBlock || s.Again == RCBegins
	var hazards profile.Hazards
	if !readsNoRC || inBlock || s.At == FishConfD {
		hazards = install.Hazards(shell, s.Dirs)
	}
	changes := filledIn.Then(s.variables(environment, filledIn.Over(s.World.Env), path.first))
	agent := &profile.Agent{
		Identity:  id,
		Install:   environment.Install,
		Env:       changes,
		Watched:   append(environment.Names(s.World.Env), "PATH", "BASH_ENV"),
		FirstPath: path.first,
		Judged:    guarding.judged,

		ReadsNoRC:   readsNoRC,
		InBlock:     inBlock,
		RC:          hazards,
		CommandOnly: s.invoked.Command && kind != Terminal,
		PlainPrompt: id.WantsPlainPrompt() && s.mayShowPrompt(),
		OnTerminal:  s.mayBeOnTerminal(),
		Input:       s.inputAtStart(kind, id, line),
		Arrival:     arrival,

		TakesSnapshot:   kind == Snapshot,
		ReplaysSnapshot: kind == Command && s.isCaught() && guarding.shims != "" && id.Module.Snapshot != "",
		GainsFolders:    len(added) > 0,
	}
	if word, replays := line.ReplaysExports(); replays && kind == Command && s.isCaught() {
		agent.Replay = &profile.Replay{Word: word, Own: profile.OwnVariables(changes.Over(s.World.Env))}
	}
	agent.IsBare = s.isBare(kind, agent)
	script := shell.Agent(agent)
	if s.beginsCommand(kind) {
		script += s.relayScript(id, line)
	}
	if arrival.QuietFile != "" {
		script += shell.(shells.Bourne).RunQuietly(s.process, arrival)
	}
	return warning + script
}

// beginsCommand: the hook has found a new shell, which is about to run one command of the agent's.
func (s *start) beginsCommand(kind Kind) bool {
	return kind == Command && s.invoked.Command && s.isNew()
}

// isNew is false for a shell that asks again or by name, and for one that an agent's shell has become by exec.
func (s *start) isNew() bool { return s.Hook != "" && s.Again == "" && !s.wasAgents() }

func (s *Session) identity(verdict detect.Verdict) profile.Identity {
	id := profile.Identify(s.Config, verdict, s.Dirs)
	id.PersonAnswers = id.Module.PersonTypes && s.World.HasTerminal()
	return id
}

// identify also keeps the options that the harness asks for with -o or -O.
func (s *start) identify(verdict detect.Verdict) profile.Identity {
	id := s.identity(verdict)
	args := s.process.Args
	for i := 1; i+1 < len(args); i++ {
		if arg := args[i]; len(arg) > 1 && strings.ContainsAny(arg[:1], "-+") && strings.ContainsAny(arg[len(arg)-1:], "oO") {
			id.Keep = append(slices.Clip(id.Keep), args[i+1])
		}
	}
	return id
}

// command returns what the shell was given to run, with the arguments for that. Its text is empty if there is none.
func (s *start) command() cmdline.Line {
	if !s.invoked.Command {
		return s.line("")
	}
	given, found := cmdline.LineOf(cmdline.Command{Argv: append([]string{"sh"}, s.process.Args[1:]...)})
	if !found {
		return s.line(s.process.Args[len(s.process.Args)-1])
	}
	if lender, lends := s.Shell.(shells.NameLender); lends {
		given.Text = lender.Unwrapped(given.Text)
	}
	line := s.line(given.Text)
	line.Args = given.Args
	return line
}

func (s *Session) line(text string) cmdline.Line {
	return cmdline.Line{Text: text, Dir: places.WorkingDir(), Env: s.World.Env}
}

// mayShowPrompt is true for agentsh's own line too, which passes no flags.
func (s *start) mayShowPrompt() bool {
	return s.Interactive || s.At == Plugin || s.Hook == "" && s.Again == ""
}

// mayBeOnTerminal allows for an rc file that has put something else on stdin for now.
func (s *start) mayBeOnTerminal() bool { return !s.isCaught() || proc.IsTerminal(os.Stdin) }

func (s *start) inputAtStart(kind Kind, id profile.Identity, line cmdline.Line) profile.Input {
	_, asksItself := s.Shell.(shells.Bourne)
	if asksItself || kind != Command || !s.invoked.Command || !id.ClosesStdin() || !proc.IsTerminal(os.Stdin) {
		return profile.Input{}
	}
	return nowait.InputFor(nowait.Line{Line: line}, id.Keeps)
}

func (s *start) environment(id profile.Identity, g guarding, in installed) *profile.Environment {
	e := &profile.Environment{Identity: id, Install: profile.Install{Binary: executable(), Shims: g.shims}, Ruled: g.ruled}
	if in.hasHooks && !s.testsBashEnv() && (s.Again == "" || g.shims != "") {
		e.Reach = s.Hooks().Reach(id.Module.Name, s.World.Env)
	}
	return e
}

// variables returns all the changes that make env that of the agent's shell.
func (s *start) variables(e *profile.Environment, env proc.Env, firstPath string) (c profile.Changes) {
	if s.testsBashEnv() && strings.Contains(env.Get("BASH_ENV"), "/agentsh/") {
		c.Unset = []string{"BASH_ENV"}
	}
	return c.Then(e.Changes(env)).Then(profile.LeadWithShims(e.Shims, env, firstPath))
}

// testsBashEnv is true of Codex's snapshot. It reads .bashrc only if BASH_ENV is not set, and the hook is why it is.
func (s *start) testsBashEnv() bool {
	command := s.command().Text
	return strings.Contains(command, "BASH_ENV") && strings.Contains(command, "$HOME/.bashrc") && s.World.Env.Get(envvar.OwnBashEnv) == ""
}

// guarding is what an agent's shell needs of the guard.
type guarding struct {
	shims string
	// ruled are the programs that the user has rules for, and judged those that get a function.
	ruled, judged []string
}

// guardFor makes the shims, which lead to binary. The line may enter another project, whose
// programs need theirs by then, as do those in the folders that are coming onto PATH. The error
// is what is wrong with a project file or a pack.
func (s *Session) guardFor(id profile.Identity, binary string, line cmdline.Line, coming ...string) (guarding, error) {
	p := policy.For(id.Module.Name, s.Config, s.Dirs)
	var commands []cmdline.Command
	mayChangePath := line.Mentions("activate", "nvm ", "PATH")
	if mayChangePath || line.Mentions("cd", "pushd") {
		commands = line.WithGuesses().Unwrapped()
	}
	lists, problems := p.In(append(cmdline.Folders(commands), line.Dir)...)
	g := guarding{ruled: p.Programs(p.Guard), judged: lists.Denied()}
	// A function makes `command -v` find a program that is not there, so those of a
	// pack get one only if the line may put them before the shims.
	for _, program := range p.Programs(lists) {
		isOnLine := slices.ContainsFunc(commands, func(c cmdline.Command) bool { return c.Argv[0] == program })
		if mayChangePath && isOnLine && !slices.Contains(g.judged, program) {
			g.judged = append(g.judged, program)
		}
	}
	g.shims = s.Hooks().Shims(binary, shimmed(p.Programs(s.Config.AnyGuard().With(lists))), coming...)
	return g, problems
}
