package startup

import (
	"io"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/events"
	"github.com/agentsh/agentsh/internal/install/dropin"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// eventLimit ends a hook before the agent would, and where it would not.
const eventLimit = dropin.Timeout - time.Second

// Event records what one of an agent's own hooks is fed. Whatever happens, it prints nothing and returns in time.
func Event(agent string, payload io.Reader) {
	defer func() { _ = recover() }()
	limit := time.After(eventLimit)
	s := Load()
	id := profile.Identify(s.Config, s.Named(agent), s.Dirs)
	if id.Module.Hooks.Exist() {
		s.eventUntil(limit, id, payload)
	}
}

func (s *Session) eventUntil(limit <-chan time.Time, id profile.Identity, payload io.Reader) {
	run := s.runOf(id, 0)
	isRecorded := make(chan bool, 1)
	go func() {
		succeeded := false
		defer func() {
			_ = recover()
			isRecorded <- succeeded
		}()
		succeeded = s.event(id, payload) == nil
	}()
	select {
	case succeeded := <-isRecorded:
		if succeeded {
			return
		}
	case <-limit:
	}
	s.miss(run)
}

func (s *Session) event(id profile.Identity, payload io.Reader) error {
	e, err := events.Read(&id.Module.Hooks, payload, s.Dirs, places.WorkingDir())
	if err != nil || e.Moment == events.Ignored {
		return err
	}
	if e.Moment == events.SessionStarts {
		s.DropIns().BringShellHook(&id.Module)
	}
	if !id.Checkpoints || e.Reach == events.OnlyReads {
		return nil
	}
	heard, h := s.hear(id, e), s.History()
	if heard.followsMiss {
		s.recordMiss(h, heard.Actor, e.Dir)
	}
	if s.recordEvent(h, heard, e) {
		s.handOver()
	}
	return nil
}

func (s *Session) recordEvent(h *history.History, heard hearing, e events.Event) (needsUpkeep bool) {
	switch {
	case e.Moment == events.BeforeTool:
		s.notes().See(heard.Agent, events.Edits)
		return s.recordTool(h, heard.Actor, e).NeedsUpkeep
	case e.Moment == events.AfterTool:
		return h.End(heard.EndOfCall(e.Call))
	case heard.isSubagents:
		// Its start and its turns are in the middle of its parent's.
		return false
	case e.Moment == events.SessionStarts:
		return h.Record(history.Command{Actor: heard.Actor, Line: cmdline.Line{Dir: e.Dir}}).NeedsUpkeep
	}
	return h.End(heard.EndOfCall(""))
}

func (s *Session) recordTool(h *history.History, actor history.Actor, e events.Event) history.Recorded {
	if e.Reach == events.WritesPaths {
		done := h.RecordEdit(history.Edit{Actor: actor, Tool: e.Tool, Call: e.Call, Dir: e.Dir, Paths: e.Paths})
		return done
	}
	line := cmdline.Line{Text: e.Line, Dir: e.Dir}.ParsedOnce()
	c := history.Command{Actor: actor, Line: line, IsAnnounced: true, Call: e.Call}
	if e.Reach == events.WritesAny {
		c.Tool = e.Tool
	}
	return h.Record(c)
}

// recordMiss tells the history that what has changed lately may be the agent's, though no step has it.
func (s *Session) recordMiss(h *history.History, actor history.Actor, dir string) {
	const missed = "(a hook has failed)"
	actor.ReportsEdits = false
	h.Record(history.Command{Actor: actor, Line: cmdline.Line{Dir: dir}, IsAnnounced: true, Call: missed, Tool: missed})
	h.End(actor.EndOfCall(missed))
}
