package shim

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// admission is one command on its way past the guard.
type admission struct {
	*startup.Session
	command cmdline.Command
	history *history.History
	// entry is the start of each record that the command gets.
	entry keep.Entry
	// isApproved: a person has let it through.
	isApproved bool
	*guard.Case
}

func newAdmission(s *startup.Session, agent string, caller detect.Caller, c cmdline.Command) *admission {
	g := &guard.Guard{Policy: policy.For(agent, s.Config, s.Dirs), ForScript: caller == detect.Script}
	return &admission{
		Session: s, command: c, history: s.History(), Case: g.Examine(c),
		entry:      keep.Entry{Agent: agent, Dir: effect.Path(c.Dir), Script: g.ForScript, Shell: shellPID()},
		isApproved: os.Getenv(envvar.Judged) == c.Argv[0],
	}
}

// shellPID returns that of the agent's shell, or 0.
func shellPID() int {
	pid, _ := strconv.Atoi(os.Getenv(envvar.ShellPID))
	return pid
}

// Judge logs and returns the refusal of an agent's command, unless the user has approved it.
func Judge(s *startup.Session, agent string, c cmdline.Command) error {
	a := newAdmission(s, agent, detect.Agent, c)
	return a.refuse(a.Refusal())
}

// Admit refuses a command, or keeps what it is about to destroy.
func Admit(s *startup.Session, agent string, caller detect.Caller, c cmdline.Command) (*keep.Keeping, error) {
	a := newAdmission(s, agent, caller, c)
	if err := a.refuse(a.Refusal()); err != nil || !a.history.Entries.Enabled {
		return nil, err
	}
	loss := a.Effect()
	a.entry.Command = loss.Command
	if len(loss.Unforeseen) > 0 {
		a.RecordInner(agent, history.Program{Name: loss.Command, Shell: a.entry.Shell, Folders: loss.Unforeseen})
	}
	kept := a.history.Entries.Keep(a.entry, loss, caller == detect.Agent && a.MayBeRefused() && !a.isApproved)
	if kept.TooLarge != nil {
		if err := a.refuse(&guard.Refusal{Harm: *kept.TooLarge, Command: loss.Command}); err != nil {
			return nil, err
		}
		kept = a.history.Entries.Keep(a.entry, loss, false)
	}
	if kept.HasEntry() {
		a.UpkeepIf(a.history.Tidy())
	}
	if kept.Notice != "" && caller == detect.Agent && a.agentReadsStderr() {
		// A closed pipe must not stop the command. Unlike ignoring the signal, this does not pass to the program.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		fmt.Fprintln(os.Stderr, "agentsh:", kept.Notice)
	}
	return kept, nil
}

// agentReadsStderr is false where the line captures or redirects it: a notice must not become part of its data.
func (a *admission) agentReadsStderr() bool {
	shell := shellPID()
	ours, err := a.World.Processes.Stream(a.World.PID, 2)
	stdout, stdoutErr := a.World.Processes.Stream(shell, 1)
	stderr, stderrErr := a.World.Processes.Stream(shell, 2)
	return errors.Join(err, stdoutErr, stderrErr) != nil || ours == stdout || ours == stderr
}

// refuse turns a refusal, unless it is nil or has been approved, into the command's outcome.
func (a *admission) refuse(refusal *guard.Refusal) error {
	if refusal == nil || a.isApproved {
		return nil
	}
	entry := a.entry
	entry.Command, entry.Outcome, entry.Why = refusal.Command, keep.Refused, refusal.Loss
	entry.Fingerprint = keep.Fingerprint(a.command.Dir, a.command.Argv)
	if a.isApproved = a.history.Entries.TakeApproval(entry.Fingerprint); a.isApproved {
		program, _, _ := strings.Cut(refusal.Command, " ")
		return os.Setenv(envvar.Judged, program)
	}
	entry.SetPaths(refusal.Paths)
	entry.Words = guard.Redact(a.command, refusal.Public)
	// The refusal stands even if it cannot be logged.
	if a.history.Entries.Note(&entry) != nil {
		return Refuse(a.Session, refusal)
	}
	a.UpkeepIf(a.history.Tidy())
	const ask = "If it is really needed, ask the user to run this in a terminal of their own, and then repeat the command:"
	return exit.Error{Code: exit.Refused, Err: fmt.Errorf("%s%s\nagentsh allow %s", refusal.Message(), ask, entry.ID)}
}

// Refuse turns a refusal that has no entry, unless it is nil, into the program's outcome.
func Refuse(s *startup.Session, refusal *guard.Refusal) error {
	if refusal == nil {
		return nil
	}
	const ask = "If it is really needed, ask the user, who can run it or add it to `allow` under [guard] in "
	settings := names.Show(filepath.Join(s.Dirs.Config, config.FileName))
	return exit.Error{Code: exit.Refused, Err: errors.New(refusal.Message() + ask + settings + ".")}
}
