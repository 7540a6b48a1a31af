package rules

import (
	"errors"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
)

func withMatch(condition string) []byte { return []byte(`{"name": "a", "match": ` + condition + `}`) }

var testWorld = proc.World{
	Env: proc.EnvOf("SET=Value", "EMPTY="), AtTerminal: func() bool { return false }, Exists: func(path string) bool { return path == "/there" },
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]bool{
		`{"type": "anyOf", "conditions": []}`:                                                      false,
		`{"type": "allOf", "conditions": []}`:                                                      true,
		`{"type": "env_set", "name": "SET"}`:                                                       true,
		`{"type": "env_set", "name": "EMPTY"}`:                                                     false,
		`{"type": "env_value", "name": "SET", "value": "Value"}`:                                   true,
		`{"type": "env_value", "name": "SET", "value": "value"}`:                                   false,
		`{"type": "env_value", "name": "EMPTY", "value": ""}`:                                      true,
		`{"type": "env_value", "name": "UNSET", "value": ""}`:                                      false,
		`{"type": "env_contains", "name": "SET", "value": "alu"}`:                                  true,
		`{"type": "env_matches", "name": "SET", "pattern": "a.u"}`:                                 true,
		`{"type": "env_matches", "name": "SET", "pattern": "^v"}`:                                  false,
		`{"type": "env_matches", "name": "UNSET", "pattern": ".*"}`:                                false,
		`{"type": "file_exists", "path": "/there"}`:                                                true,
		`{"type": "file_exists", "path": "/elsewhere"}`:                                            false,
		`{"type": "not", "condition": {"type": "no_tty"}}`:                                         false,
		`{"type": "anyOf", "conditions": [{"type": "env_set", "name": "NO"}, {"type": "no_tty"}]}`: true,
		`{"type": "allOf", "conditions": [{"type": "no_tty"}, {"type": "env_set", "name": "NO"}]}`: false,
	} {
		file, err := Parse("f", withMatch(condition))
		if err != nil || file.Modules[0].Match.Holds(&testWorld) != want {
			t.Errorf("%s: want %t; error %v", condition, want, err)
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "f:1: ends before",
		"[]":                                  "f:1: the file needs a table",
		"{\n\"name\": \"a\",\n}":              "f:3: invalid character '}'",
		"{\"name\": \"a\"}\n{}":               "f:2: has more text",
		"{\"name\": \"a\",\n\"name\": \"b\"}": `f:2: has the key "name" twice`,
		"{\"name\": \"a\",\n\n\"mtach\": {}}": `f:3: unknown key "mtach"; did you mean "match"?`,
		"{\"name\": \"a\",\n\"match\": null}": `f:2: "match" needs a table of keys here, not null`,
		`{"version": 2, "agents": []}`:        "later format",
		`{"name": "a", "relays": [{"name": "^x$"}]}`:                                                              "not a process name",
		`{"name": "a", "repository": {"files": ["../x"]}}`:                                                        "not a path inside",
		string(withMatch(`{"type": "env_sett"}`)):                                                                 `did you mean "env_set"?`,
		string(withMatch(`{"type": "env_set", "name": "$(x)"}`)):                                                  "not the name of a variable",
		string(withMatch(`{"type": "file_exists", "path": ".x"}`)):                                                "must be absolute",
		string(withMatch(`{"type": "not"}`)):                                                                      `"condition" is missing`,
		string(withMatch(strings.Repeat("[", 100000))):                                                            "nested more than 64",
		string(withMatch(`{"type": "env_matches", "name": "A", "pattern": "("}`)):                                 "missing closing )",
		string(withMatch(`{"type": "env_matches", "name": "A", "pattern": "` + strings.Repeat("a", 1001) + `"}`)): "limit of 1000",
		`{"agents": [` + strings.Repeat(`{"name": "a"},`, MaxModules) + `{"name": "a"}]}`:                         "more than 2000 agents",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnnouncedNames(t *testing.T) {
	c := Catalog{Modules: []*Module{{Name: "claude_code", Aliases: []string{"claude"}}, {Name: "pi"}}}
	for value, want := range map[string]string{"claude-code_2-1-358_agent": "claude_code", "Claude": "claude_code", "pi@1.0": "pi", "pi-hole": "", "_": "", "pipeline": ""} {
		if m := c.Announced(value); (m == nil) != (want == "") || m != nil && m.Name != want {
			t.Errorf("%q names %+v", value, m)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withMatch(`{"type": "not", "condition": {"type": "allOf", "conditions": [{"type": "env_matches", "name": "SET", "pattern": "a+"}]}}`))
	f.Add([]byte(`{"agents": [{"name": "a", "harnesses": [{"name": ["b*"], "commandLine": "c"}], "repository": {"files": "d/"}}], "aiAgentVar": "X"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := Parse("f", text)
		if fault := new(files.Error); err != nil && (!errors.As(err, &fault) || fault.Line < 1) {
			t.Errorf("the error has no line: %v", err)
		}
		for _, m := range file.Modules {
			if m.Match.Holds(&testWorld) {
				m.Match.Evidence(&testWorld)
			}
			if m.Name == "" || m.Match.Type != "" && m.Match.String() == "" {
				t.Errorf("accepted %+v", m)
			}
		}
	})
}

func TestAProbeIsAWholeLine(t *testing.T) {
	m := Module{Probes: []string{"env", "a*b*c"}}
	for line, want := range map[string]bool{
		"env": true, "env x": false, "abc": true, "a\nb cc": true, "xabc": false, "ac": false,
	} {
		if m.IsProbe(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}
