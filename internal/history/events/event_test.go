package events

import (
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func read(h *scratch.Home, agent, payload string) (Event, error) {
	hooks := &config.Load(h.Path("none")).Catalog.Find(agent).Hooks
	text := strings.NewReader(strings.ReplaceAll(payload, "@HOME@", h.Dir))
	return Read(hooks, text, places.Locate(h.Lookup), h.Dir)
}

func describe(h *scratch.Home, e Event) string {
	switch {
	case e.Moment != BeforeTool:
		return [...]string{Ignored: "-", SessionStarts: "start", AfterTool: "after", BetweenTurns: "turn"}[e.Moment]
	case e.Reach == RunsLine:
		return "run(" + e.Line + " in " + h.Names([]string{e.Dir}) + ")"
	case e.Reach == WritesPaths:
		return "edit(" + h.Names(e.Paths) + ")"
	case e.Reach == OnlyReads:
		return "read"
	}
	return "any(" + e.Tool + ")"
}

// The files hold a run of each agent against a scripted model, shortened. For a plugin they hold what that sends.
func TestASessionOfEachAgent(t *testing.T) {
	const edit, run = "edit(work/f) after ", "run(touch made in work) "
	h := scratch.New(t, "mkdir work")
	for agent, want := range map[string]string{
		"claude":   "start turn read after " + edit + run + "after turn",
		"gemini":   "start turn read after " + edit + run + "after turn",
		"copilot":  "start turn read after " + edit + run + "after turn",
		"qwen":     "start turn read after - " + edit + run + "after turn",
		"cline":    "start read after " + edit + run + "after turn",
		"droid":    "start read after " + edit + run + "turn",
		"codex":    "start turn " + edit + run + "after turn",
		"opencode": "start turn " + edit + run + "after turn",
		"kilo":     "start turn " + edit + run + "after turn",
		"pi":       "start turn " + edit + run + "after turn",
	} {
		payloads, _ := os.ReadFile("testdata/" + agent + ".jsonl")
		var got []string
		var last Event
		for payload := range strings.Lines(string(payloads)) {
			e, err := read(h, agent, payload)
			scratch.Equal(t, agent+"'s error", err, nil)
			if e.Moment == AfterTool {
				scratch.Equal(t, agent+"'s call", e.Call, last.Call)
			}
			if got != nil {
				scratch.Equal(t, agent+"'s session", e.Session, last.Session)
			}
			got = append(got, describe(h, e))
			last = e
		}
		scratch.Equal(t, agent, strings.Join(got, " "), want)
	}
}

func TestWhatAToolMayWrite(t *testing.T) {
	h := scratch.New(t, "mkdir -p work/sub real; ln -s ../real work/link")
	const patch = `"*** Begin Patch\n*** Update File: a\n*** Move to: b\n+*** Add File: no\n*** Delete File: sub/c d\n"`
	for _, c := range []struct{ agent, tool, input, want string }{
		{"claude", "Write", `{"file_path": "link/new/a"}`, "edit(real/new/a)"},
		{"claude", "Write", `{"file_path": "~/a"}`, "edit(a)"},
		{"claude", "NotebookEdit", `{"notebook_path": "a"}`, "edit(work/a)"},
		{"codex", "apply_patch", `{"command": ` + patch + `}`, "edit(work/a work/b work/sub/c d)"},
		{"copilot", "Edit", patch, "edit(work/a work/b work/sub/c d)"},
		{"qwen", "run_shell_command", `{"command": "make", "directory": "sub"}`, "run(make in work/sub)"},
		{"claude", "mcp__files__write", `{"file_path": "a"}`, "any(mcp__files__write)"},
		{"claude", "Write", `{"renamed": "a"}`, "any(Write)"},
		{"claude", "Bash", `{"command": 7}`, "any(Bash)"},
		{"claude", "token=secret", `null`, "any((a tool))"},
	} {
		const start = `{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "@HOME@/work", "tool_name": "`
		e, _ := read(h, c.agent, start+c.tool+`", "tool_input": `+c.input+"}")
		scratch.Equal(t, c.tool+" "+c.input, describe(h, e), c.want)
	}
}

func TestAPayloadThatIsNotUnderstoodIsAnError(t *testing.T) {
	h := scratch.New(t, "")
	for _, payload := range []string{"", "text", "[]", "null", `{"session_id": "s"`, `{"hook_event_name": "Stop"}`} {
		if _, err := read(h, "claude", payload); err == nil {
			t.Errorf("%q was understood", payload)
		}
	}
}
