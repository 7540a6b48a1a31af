package startup

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/events"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/startup/toolenv"
)

// This file alone decides which session a step belongs to, and whether that session's edits are reported.
//
// A hook is told the agent's own id. It leaves two notes: one under that id, for commands that have it
// in a variable, and one under the agent's process, for those that do not. Without hooks a session goes by
// that variable, or else by the process.

func (s *Session) notes() events.Notes { return events.Notes{Dirs: s.Dirs} }

// runOf returns the id of the agent's process above a shell, or above this process for 0. A sandbox makes it "".
func (s *Session) runOf(id profile.Identity, shell int) string {
	if run := toolenv.RunOf(id, s.Detector, shell); run.PID != 0 {
		return runID(id, run.PID, run.Start)
	}
	return ""
}

func runID(id profile.Identity, pid int, start int64) string {
	return history.SessionOf(id.Name, fmt.Sprintf("process %d %d", pid, start))
}

// launchOf returns the id of the process that `agentsh run` has become, or "".
func launchOf(id profile.Identity, pid int) string {
	start, err := proc.StartOf(pid)
	if err != nil {
		return ""
	}
	return runID(id, pid, start)
}

func (s *Session) runs(id profile.Identity, run string) history.Runs {
	launcher, _ := strconv.Atoi(s.World.Env.Get(envvar.RunPID))
	if launcher == 0 {
		return history.Runs{run}
	}
	return history.Runs{run, launchOf(id, launcher)}
}

// actor returns who runs the commands of the shell with this pid.
func (s *Session) actor(id profile.Identity, shell int) history.Actor {
	return s.actorIn(id, s.runOf(id, shell))
}

func (s *Session) actorIn(id profile.Identity, run string) history.Actor {
	var named string
	if own := s.World.Env.Get(id.Module.SessionVariable); own != "" {
		named = history.SessionOf(id.Name, own)
	}
	var ofRun, ofNamed events.Note
	if id.Module.Hooks.Exist() {
		ofRun = s.notes().Read(run)
		ofNamed = s.notes().Read(named)
	}
	return history.Actor{
		Agent:        id.Name,
		Session:      cmp.Or(ofNamed.Session, ofRun.Session, named, s.unnamedSession(id, run)),
		ReportsEdits: s.reportsEdits(ofRun, ofNamed),
		Runs:         s.runs(id, run),
	}
}

// unnamedSession is for an agent whose module knows no id of a session, or whose shell has none.
func (s *Session) unnamedSession(id profile.Identity, run string) string {
	conversation := toolenv.ConversationOf(id, s.World)
	if conversation == "" && run != "" {
		return run
	}
	return history.SessionOf(id.Name, conversation)
}

// reportsEdits goes by the process where it can: a conversation may be resumed by one that runs no hooks.
func (s *Session) reportsEdits(ofRun, ofNamed events.Note) bool {
	switch {
	case ofRun.HasMissed:
		return false
	case !ofRun.Announced.IsZero():
		return true
	case ofNamed.Announced.IsZero(), s.seesAgentsProcess():
		return false
	}
	// In a sandbox, the hook that has just announced this command must vouch for it.
	return time.Since(ofNamed.Announced) < checkpoint.LongestStep
}

// hasHeard reports whether a hook of this process has run.
func (s *Session) hasHeard(run string) bool { return s.notes().Read(run).Session != "" }

func (s *Session) seesAgentsProcess() bool {
	for link := range s.Chain.All {
		if link.Harness != nil && !link.Harness.Sandbox {
			return true
		}
	}
	return false
}

// hearing is what the notes say of one event.
type hearing struct {
	history.Actor
	isSubagents bool
	// followsMiss: a hook has failed since the last event.
	followsMiss bool
}

// hear returns whose an event is, and leaves the notes for that session's commands.
func (s *Session) hear(id profile.Identity, e events.Event) hearing {
	notes, run := s.notes(), s.runOf(id, 0)
	named := history.SessionOf(id.Name, e.Session)
	ofRun, ofNamed := notes.Read(run), notes.Read(named)
	session := cmp.Or(ofNamed.Session, named)
	if e.Parent != "" {
		parent := history.SessionOf(id.Name, e.Parent)
		session = cmp.Or(notes.Read(parent).Session, parent)
	}
	forRun := events.Note{Session: session, Announced: ofRun.Announced}
	forNamed := events.Note{Session: session, Announced: ofNamed.Announced}
	switch {
	case e.Moment == events.BeforeTool && ofRun.Announced.IsZero():
		forRun.Announced = time.Now()
	case e.Moment == events.SessionStarts, e.Moment == events.BetweenTurns:
		forNamed.Announced = time.Time{}
	}
	if e.Moment == events.BeforeTool && e.Reach != events.WritesPaths {
		forNamed.Announced = time.Now()
	}
	if forRun != ofRun {
		notes.Write(run, forRun)
	}
	if forNamed != ofNamed {
		notes.Write(named, forNamed)
	}
	return hearing{
		Actor:       history.Actor{Agent: id.Name, Session: session, ReportsEdits: true, Runs: s.runs(id, run)},
		isSubagents: session != named,
		followsMiss: ofRun.HasMissed,
	}
}

// miss notes that a hook of the agent's process has failed.
func (s *Session) miss(run string) {
	note := s.notes().Read(run)
	note.HasMissed = true
	s.notes().Write(run, note)
}
