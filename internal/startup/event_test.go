package startup

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

// hookedAgent has whatever runs the tests for its process.
type hookedAgent struct {
	*Session
	home *scratch.Home
	id   profile.Identity
}

func newHookedAgent(t *testing.T, name string) hookedAgent {
	home := scratch.New(t, "git init -q work").Adopt()
	// Its ancestors may be anything, or gone.
	t.Setenv(envvar.RunPID, strconv.Itoa(os.Getppid()))
	s := Load()
	return hookedAgent{s, home, profile.Identify(s.Config, s.Named(name), s.Dirs)}
}

func (a hookedAgent) tell(event, session, more string) {
	const form = `{"hook_event_name": %q, "session_id": %q, "cwd": %q, "tool_name": "Bash",
		"tool_input": {"command": "ls"}%s}`
	a.eventUntil(nil, a.id, strings.NewReader(fmt.Sprintf(form, event, session, a.home.Path("work"), more)))
}

// below returns the actor of a command in another process, with the agent's variable for its session.
func (a hookedAgent) below(ancestor, run, session string) history.Actor {
	world := &proc.World{
		Env:       proc.EnvOf(a.id.Module.SessionVariable + "=" + session),
		Parent:    2,
		Processes: testcases.Chain([]string{"bash", "-c", "x"}, []string{ancestor}),
	}
	return (&Session{a.Dirs, a.Config, detect.New(world, a.Catalog)}).actorIn(a.id, run)
}

func TestCommandsWithNoIDGetTheSessionOfTheirHooks(t *testing.T) {
	a := newHookedAgent(t, "droid")
	a.tell("SessionStart", "one", "")
	scratch.Equal(t, "the session", a.actor(a.id, 0).Session, history.SessionOf("droid", "one"))
	scratch.Equal(t, "whether a start alone shows that edits are reported", a.actor(a.id, 0).ReportsEdits, false)
	a.tell("PreToolUse", "two", "")
	scratch.Equal(t, "the next session", a.actor(a.id, 0).Session, history.SessionOf("droid", "two"))
	scratch.Equal(t, "whether a tool does", a.actor(a.id, 0).ReportsEdits, true)
}

func TestASubagentBelongsToItsParent(t *testing.T) {
	a := newHookedAgent(t, "copilot")
	a.tell("PreToolUse", "child", `, "parent_agent_id": "root"`)
	a.tell("PreToolUse", "grandchild", `, "parent_agent_id": "child"`)
	actor := a.below("copilot", "", "grandchild")
	scratch.Equal(t, "the session", actor.Session, history.SessionOf("github-copilot", "root"))
}

func TestOnlyHooksOfThisRunVouchForACommand(t *testing.T) {
	a := newHookedAgent(t, "codex")
	const sandbox = "codex-linux-sandbox"
	a.tell("PreToolUse", "one", "")
	scratch.Equal(t, "in a sandbox", a.below(sandbox, "", "one").ReportsEdits, true)
	scratch.Equal(t, "another session there", a.below(sandbox, "", "two").ReportsEdits, false)
	resumed := a.below("codex", "other", "one")
	scratch.Equal(t, "resumed by a process without hooks", resumed.ReportsEdits, false)
	scratch.Equal(t, "its session", resumed.Session, history.SessionOf("codex_cli", "one"))
	a.tell("Stop", "one", "")
	scratch.Equal(t, "in a sandbox after the turn", a.below(sandbox, "", "one").ReportsEdits, false)
}

type crashing struct{}

func (crashing) Read([]byte) (int, error) { panic("a fault") }

func TestAHookThatFailsEndsAndIsNotTrusted(t *testing.T) {
	endless, feeder := io.Pipe()
	defer feeder.Close()
	passed := make(chan time.Time)
	close(passed)
	for name, c := range map[string]struct {
		payload io.Reader
		limit   chan time.Time
	}{
		"unknown": {strings.NewReader("<xml/>"), nil},
		"panic":   {crashing{}, nil},
		"endless": {endless, passed},
	} {
		t.Run(name, func(t *testing.T) {
			a := newHookedAgent(t, "droid")
			a.tell("PreToolUse", "one", "")
			a.eventUntil(c.limit, a.id, c.payload)
			scratch.Equal(t, "whether edits are reported", a.actor(a.id, 0).ReportsEdits, false)
		})
	}
}
