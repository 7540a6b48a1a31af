package startup

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// AgentPlan is the plan of a Snapshot, a Command or a Terminal.
type AgentPlan struct {
	// Profile lacks what only acting finds out, such as the shims' folder and the variables.
	Profile profile.Agent
	Line    cmdline.Line
	// AsksAgain: its hooks, its checkpoint and its warnings have been seen to.
	AsksAgain bool

	// FillsPath gives PATH the folders of the person's startup files, and FillsFolder asks direnv and mise.
	FillsPath, FillsFolder bool
	// HidesBashEnv leaves BASH_ENV unset.
	HidesBashEnv bool
	// FindsHazards and FindsInput have Profile.RC and Profile.Input looked up.
	FindsHazards, FindsInput bool
	// MayBeBare: it is a plain `-c`, and reads no file but those that it always reads.
	MayBeBare bool
	// Relays: its one command starts a job that would hold up the harness.
	Relays bool
}

func planAgent(kind Kind, f *Facts, line cmdline.Line) *AgentPlan {
	id := f.Agent
	_, isBourne := f.Shell.(shells.Bourne)
	isCaughtCommand := kind == Command && f.Caught
	hasOneCommand := kind == Command && f.HasCommand
	p := profile.Agent{
		Identity:    id,
		FirstPath:   f.FirstPath,
		ReadsNoRC:   f.Caught && !f.Login,
		InBlock:     f.At == TopBlock || f.AsksAgain,
		CommandOnly: f.HasCommand && kind != Terminal,
		PlainPrompt: id.WantsPlainPrompt() && f.mayShowPrompt(),
		// An rc file may have put something else on stdin for now.
		OnTerminal: !f.Caught || f.StdinIsTerminal,
		Arrival:    arrival(kind, f),

		TakesSnapshot:   kind == Snapshot,
		ReplaysSnapshot: isCaughtCommand && id.Module.Snapshot != "",
	}
	word, replays := line.ReplaysExports()
	if replays && isCaughtCommand {
		p.Replay = &profile.Replay{Word: word}
	}
	// What is filled in would go with saved exports into other projects, and past `direnv deny`.
	exportsOutlast := replays || f.savesFirstExports(line)
	return &AgentPlan{
		Profile:   p,
		Line:      line,
		AsksAgain: f.AsksAgain,

		// A shell that reads the rc file gets those folders from there.
		FillsPath: isCaughtCommand && f.isNew(),
		// Any shell with more commands has the person's own hooks for that.
		FillsFolder:  hasOneCommand && !f.AsksAgain && !exportsOutlast,
		HidesBashEnv: testsBashEnv(line, f.Env),
		FindsHazards: !p.ReadsNoRC || p.InBlock || f.At == FishConfD,
		// bash and zsh ask about that themselves, once they know their aliases.
		FindsInput: !isBourne && hasOneCommand && id.ClosesStdin() && f.StdinIsTerminal,
		MayBeBare:  isBourne && f.beginsCommand(kind) && p.ReadsNoRC && !f.hasOptions(),
		Relays:     isBourne && f.beginsCommand(kind) && needsRelay(f, line),
	}
}

// beginsCommand: the hook has found a new shell, which is about to run one command of the agent's.
func (f *Facts) beginsCommand(kind Kind) bool { return kind == Command && f.HasCommand && f.isNew() }

func (f *Facts) hasOptions() bool { return len(f.Process.Args) < 2 || f.Process.Args[1] != "-c" }

// mayShowPrompt is true for agentsh's own line too, which passes no flags.
func (f *Facts) mayShowPrompt() bool {
	isOwnLine := !f.ByHook && !f.AsksAgain
	return f.SaysInteractive || f.At == Plugin || isOwnLine
}

// savesFirstExports is true of the shell from which a harness takes the state that it replays.
func (f *Facts) savesFirstExports(line cmdline.Line) bool {
	readsStartupFiles := f.Login || f.Interactive
	return readsStartupFiles && line.ListsExports()
}

// testsBashEnv is true of Codex's snapshot. It reads .bashrc only if BASH_ENV is not set, and the hook is why it is.
func testsBashEnv(line cmdline.Line, env proc.Env) bool {
	mayTest := strings.Contains(line.Text, "BASH_ENV") && strings.Contains(line.Text, "$HOME/.bashrc")
	return mayTest && env.Get(envvar.OwnBashEnv) == ""
}

func leavesFilesAlone(id profile.Identity) bool { return id.Keeps("rc") || id.SkipRC }

// arrival decides what is done about the startup files that a new shell is about to run.
func arrival(kind Kind, f *Facts) (a profile.Arrival) {
	id, rc := f.Agent, f.RC
	if rc.First == "" || leavesFilesAlone(id) {
		return a
	}
	if kind == Terminal {
		// One that was opened in no project is meant to go where the files take it.
		return profile.Arrival{Returns: !id.Keeps("rc_cd") && !rc.InNoProject}
	}
	mayMove := rc.FirstActs || f.Login || f.SaysInteractive
	a.Returns = mayMove && !id.Keeps("rc_cd")
	if !f.beginsCommand(kind) || id.Keeps("rc_output") {
		return a
	}
	if rc.FirstCanBeQuiet {
		a.QuietFile = rc.First
	}
	a.QuietLogin = rc.LoginCanBeQuiet
	a.DropsOutput = f.HasOneOutput
	return a
}

func mayNeedRelay(id profile.Identity, line cmdline.Line) bool {
	return id.Module.WaitsForJobs && !id.Keeps("jobs") && line.Mentions("&")
}

func needsRelay(f *Facts, line cmdline.Line) bool {
	isJob := func(c cmdline.Command) bool { return c.InOpenJob }
	if !mayNeedRelay(f.Agent, line) || !slices.ContainsFunc(line.Unwrapped(), isJob) {
		return false
	}
	// The shell's EXIT trap waits for the relay. Without that, only the harness itself is known to read to the end.
	return f.BelowItsHarness || !line.MayLoseExitTrap()
}
