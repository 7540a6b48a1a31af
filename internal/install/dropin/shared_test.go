package dropin

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func entryIn(state string) group {
	return group{[]command{{Type: "command", Command: state + "/drop-ins/agentsh event droid" + LineEnd, Timeout: 5}}}
}

func TestASharedFileComesBackByteForByte(t *testing.T) {
	const own = `{"matcher": "x", "hooks": [{"type": "command", "command": "mine"}]}`
	events := []string{"Stop", "PreToolUse"}
	for _, text := range []string{
		emptyFile,
		"{}",
		`{"z":1.50,"a":"\u00e9"}`,
		"// mine\r\n{\r\n\t\"a\": 1 // why\r\n}\r\n",
		"{\n  \"a\": [1,],\n}",
		"{\n  \"hooks\": {\n    \"Stop\": [\n      // first\n      " + own +
			"\n    ],\n    \"Other\": []\n  },\n  \"b\": 2\n}\n",
		`{"hooks": {"disabled": true, "PreToolUse": [` + own + `,]}}`,
	} {
		added, err := withEntries(text, rules.Nested, events, entryIn("/old"))
		scratch.Equal(t, "the error for "+text, err, nil)
		scratch.Equal(t, "whether it is plain JSON: "+added, json.Valid([]byte(added)), json.Valid([]byte(text)))
		again, _ := withEntries(added, rules.Nested, events, entryIn("/old"))
		scratch.Equal(t, "the second time", again, added)
		moved, _ := withEntries(added, rules.Nested, events, entryIn("/new"))
		scratch.Equal(t, "with another folder", moved, strings.ReplaceAll(added, "/old", "/new"))

		var parsed struct {
			Hooks struct{ Stop, PreToolUse []group }
		}
		plain, _ := hujson.Standardize([]byte(moved))
		scratch.Equal(t, "the error in "+moved, json.Unmarshal(plain, &parsed), nil)
		for _, list := range [][]group{parsed.Hooks.Stop, parsed.Hooks.PreToolUse} {
			scratch.Equal(t, "the last entry", list[len(list)-1].Hooks[0], entryIn("/new").Hooks[0])
		}
		removed, _ := withEntries(moved, rules.Nested, nil, group{})
		scratch.Equal(t, "after the removal", removed, text)
	}
}

func TestASharedFileOfAnotherShapeIsRefused(t *testing.T) {
	for _, text := range []string{"{", "[]", `{"hooks": []}`, `{"hooks": {"Stop": {}}}`} {
		_, err := withEntries(text, rules.Nested, []string{"Stop"}, entryIn(""))
		scratch.Equal(t, text, err, errNotUnderstood)
	}
}
