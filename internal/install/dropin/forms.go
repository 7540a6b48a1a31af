package dropin

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/modules"
)

// mark tells our files from a person's of the same name. Those that can hold no remark have our line.
const mark = "Written by `agentsh setup`, to record the agent's edits. `agentsh setup --remove` deletes it."

func isOurs(content string) bool {
	hasLine := strings.Contains(content, "/drop-ins/agentsh") && strings.Contains(content, LineEnd)
	return hasLine || strings.Contains(content, "Written by `agentsh setup`")
}

type command struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int64  `json:"timeout"`
}

// group has no matcher, since a tool that no module knows may write too.
type group struct {
	Hooks []command `json:"hooks"`
}

func (s Set) command(m *rules.Module) command {
	timeout := Timeout.Milliseconds()
	if m.Hooks.TimeoutUnit != "ms" {
		timeout = int64(Timeout.Seconds())
	}
	return command{Type: "command", Command: s.line(m), Timeout: timeout}
}

func (s Set) group(m *rules.Module) group { return group{[]command{s.command(m)}} }

// content returns that of a drop-in.
func (s Set) content(m *rules.Module, file rules.HookFile) (string, error) {
	forEachEvent := func(entry any) map[string][]any {
		events := map[string][]any{}
		for _, event := range m.Hooks.Events.All() {
			events[event] = []any{entry}
		}
		return events
	}
	var document any
	switch file.Form {
	case rules.Script:
		return "#!/bin/sh\n# " + mark + "\n" + s.line(m) + "\n", nil
	case rules.Plugin:
		return s.plugin(m, file.Plugin)
	case rules.Manifest:
		document = map[string]string{"name": "agentsh", "version": "1.0.0", "description": mark}
	case rules.Flat:
		document = map[string]any{"version": 1, "hooks": forEachEvent(s.command(m))}
	case rules.Bare:
		document = forEachEvent(s.group(m))
	default:
		document = map[string]any{"hooks": forEachEvent(s.group(m))}
	}
	return encode(document, "  ") + "\n", nil
}

func (s Set) plugin(m *rules.Module, name string) (string, error) {
	source, err := modules.Plugin(name)
	bashEnv := ""
	if s.reachesBash(m) {
		bashEnv = s.BashEnv
	}
	return strings.NewReplacer(
		"@MARK@", mark,
		"@COMMAND@", encode(append(s.words(), m.Name), ""),
		"@EVENTS@", encode(m.Hooks.Events.All(), ""),
		"@READS@", encode(m.Hooks.Tools.Read, ""),
		"@SESSION_VARIABLE@", encode(m.SessionVariable, ""),
		"@BASH_ENV@", encode(bashEnv, ""),
		"@TIMEOUT@", encode(Timeout.Milliseconds(), ""),
	).Replace(string(source)), err
}

// encode leaves > and & as they are, for the person who reads the file.
func encode(value any, indent string) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}
