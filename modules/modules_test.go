package modules

import (
	"bytes"
	"cmp"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/agentsh/agentsh/internal/detect"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

func catalog() *rules.Catalog {
	builtin, _ := Builtin()
	c := &rules.Catalog{NameVariables: []string{rules.NameVariable}}
	for i := range builtin {
		c.Modules = append(c.Modules, &builtin[i])
	}
	return c
}

func verdict(atTerminal bool, file string, env ...string) detect.Verdict {
	w := proc.World{
		Env: proc.EnvOf(env...), AtTerminal: func() bool { return atTerminal }, Exists: func(path string) bool { return path == file },
		HasTerminal: func() bool { return atTerminal }, Processes: testcases.Chain(), Parent: 2,
	}
	return detect.New(&w, catalog()).Verdict()
}

func TestCompiledIsCurrent(t *testing.T) {
	parsed, err := rules.ParseFolder(sources)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(parsed, compiled) || rules.Checksum(sources) != compiledChecksum {
		t.Error("compiled.go is out of date; run `go generate ./modules`")
	}
}

func TestTheSchemaAgreesWithTheParser(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile("schema/module.json")
	texts := map[string]bool{
		`{"agents": [{"key": "A", "name": "a", "match": {"type": "no_tty"}}], "version": 1, "aiAgentVar": "X"}`: true,
		`{"label": "nameless"}`:                                                  false,
		`{"name": "a", "mtach": {}}`:                                             false,
		`{"name": "a", "match": {"type": "env_set"}}`:                            false,
		`{"name": "a", "match": {"type": "env_set", "name": "A", "value": "b"}}`: false,
		`{"name": "a", "harnesses": [{"label": "b"}]}`:                           false,
		`{"name": "a", "relays": [{"name": "b", "sandbox": true}]}`:              false,
	}
	paths, _ := fs.Glob(sources, "*.json")
	for _, path := range paths {
		text, _ := sources.ReadFile(path)
		texts[string(text)] = true
	}
	for text, valid := range texts {
		document, _ := jsonschema.UnmarshalJSON(bytes.NewReader([]byte(text)))
		_, parseErr := rules.Parse("file", []byte(text))
		if schemaErr := schema.Validate(document); (schemaErr == nil) != valid || (parseErr == nil) != valid {
			t.Errorf("%s\nschema: %v\nparser: %v", text, schemaErr, parseErr)
		}
	}
}

func TestCases(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range testcases.Read(t, "..") {
		got := ""
		if c.Kind != "process" {
			got = verdict(c.Kind == "terminal", "", c.Words...).ID
			covered[c.ID] = true
		} else if link := detect.Classify(testcases.Chain(c.Words).Processes[2], catalog().Modules); link.Harness != nil {
			got = link.Module.Name
			covered["process "+got] = true
		}
		if got != c.ID {
			t.Errorf("%s: got %q", c.Line, got)
		}
	}
	for _, m := range catalog().Modules {
		if m.Match.Type != "" && !covered[m.Name] || len(m.Harnesses) > 0 && !covered["process "+m.Name] {
			t.Errorf("%s needs a case in testdata/cases.txt", m.Name)
		}
	}
}

func TestPrecedence(t *testing.T) {
	// Each agent wins over all that follow it.
	order := strings.Fields(`cursor:CURSOR_TRACE_ID cursor-cli:CURSOR_AGENT kimi:KIMI_PLUGIN_ROOT grok:GROK_PLUGIN_ROOT qwen-code:QWEN_CODE
		gemini_cli:GEMINI_CLI cline:CLINE_ACTIVE codex_cli:CODEX_CI antigravity:ANTIGRAVITY_CLI_ALIAS augment-cli:AUGMENT_AGENT kilo-code:KILO_PID
		open_code:OPENCODE goose:GOOSE_PROVIDER junie:JUNIE_DATA pi:PATH amp:AMP_CURRENT_THREAD_ID cowork:CLAUDE_CODE_IS_COWORK
		claude_code:CLAUDECODE replit:REPL_ID github-copilot:COPILOT_MODEL kiro:TERM_PROGRAM openclaw:OPENCLAW_SHELL devin:UNUSED`)
	var env []string
	for _, entry := range slices.Backward(order) {
		name, variable, _ := strings.Cut(entry, ":")
		env = append(env, variable+"=kiro/.pi/agent")
		if v := verdict(false, "/opt/.devin", env...); v.Name != name || v.ID != name {
			t.Errorf("got %+v, want %s", v, name)
		}
	}
}

func TestEveryNameLeadsToItsOwnModule(t *testing.T) {
	c := catalog()
	harnesses := map[string]bool{}
	for _, m := range c.Modules {
		for _, name := range append([]string{strings.ToUpper(m.Name), m.Label, m.Repository.ID}, m.Aliases...) {
			if name != "" && m.IsAgent() && c.Find(name) != m {
				t.Errorf("%q does not lead to %s", name, m.Name)
			}
		}
		for _, harness := range m.Harnesses {
			for _, label := range append([]string{cmp.Or(harness.Label, m.Label)}, harness.Covers...) {
				harnesses[label] = true
			}
		}
	}
	if len(harnesses) < 45 {
		t.Errorf("only %d harnesses are known", len(harnesses))
	}
}

func TestRelays(t *testing.T) {
	for want, lines := range map[bool]string{
		true: "-zsh|/bin/sh -c x|ash|ksh|mksh|elvish|pwsh|nohup x|stdbuf x|chroot x|ionice x|chrt x|taskset x|bwrap x|apply-seccomp x|sandbox-exec x|cursorsandbox|" +
			"geminisandbox|npm_run_build|node /n/npm/bin/npx-cli.js x|node /n/pnpm.cjs x|node /p/.yarn/releases/yarn-4.cjs|node --run x|bun run x|deno task x|uv run x|" +
			"uvx x|python /b/pipx run|python3 /b/poetry run|python /b/pdm run|cargo run|go run .|dotnet run|node /n/.bin/tsx x|node /b/ts-node x|direnv exec",
		false: "make|tee x|sudo x|xargs x|script|tmux|ssh x|node app.js|bun app.ts|deno run app.ts|python app.py|bashtop|npmx",
	} {
		for line := range strings.SplitSeq(lines, "|") {
			args := strings.Fields(line)
			args[0] = strings.ReplaceAll(args[0], "_", " ")
			if link := detect.Classify(testcases.Chain(args).Processes[2], catalog().Modules); (link.Relay != nil) != want {
				t.Errorf("%q is a relay: %t", args, !want)
			}
		}
	}
}
