package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

func folder(t *testing.T, content map[string]string) string {
	dir := t.TempDir()
	for name, text := range content {
		if err := files.Rewrite(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func wide(text string, bigEndian bool) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

var savings = map[string]func(string) string{
	"a byte-order mark": func(s string) string { return "\uFEFF" + s },
	"CRLF":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":                func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"UTF-16":            func(s string) string { return wide("\uFEFF"+strings.ReplaceAll(s, "\n", "\r\n"), false) },
	"UTF-16 big-endian": func(s string) string { return wide("\uFEFF"+s, true) },
	"UTF-16 unmarked":   func(s string) string { return wide(s, false) },
	"a comment in a Windows code page": func(s string) string {
		if strings.HasPrefix(s, "{") {
			return s
		}
		return "# r\xe8gles\n" + s
	},
	"stray spaces": func(s string) string { return "\n " + strings.ReplaceAll(s, "\n", " \t\n\n  ") },
}

const (
	sampleSettings = "prompt = \"é> \"\ndisable = [\"Replit\"]\nkeep = [\" ls \"]\n[guard]\ndeny = [\"terraform  destroy\"]\n[agent.mine]\nskip_rc = true\nguard.deny = [\"/bin/halt\"]\n"
	sampleModule   = "{\n\"name\": \"mine\",\n\"label\": \"Mïne\",\n\"match\": {\"type\": \"env_set\", \"name\": \"MINE\"}\n}\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := Settings{
		Prompt: "é> ", Reach: true, Checkpoints: true, SkipRC: true, Keep: []string{"ls"},
		Guard: Guard{Enabled: true, Deny: []Rule{{Words: []string{"terraform", "destroy"}}, {Words: []string{"halt"}}}}, Undo: defaultSettings().Undo,
	}
	want.Guard.DefaultPacks = true
	for name, save := range savings {
		c := Load(folder(t, map[string]string{
			FileName: save(sampleSettings), "modules/mine.json": save(sampleModule),
			"modules/.DS_Store": "\x00", "modules/._mine.json": "\x00", "modules/mine.json~": "{", "modules/#mine.json#": "{", "modules/mine.json.bak": "{",
		}))
		for i := range want.Guard.Deny {
			want.Guard.Deny[i].Source = filepath.Join(c.Dir, FileName)
		}
		label := "Mïne"
		if name == "UTF-16 unmarked" {
			// Without a mark, only ASCII can be told.
			label, c.agents["mine"] = c.Catalog.Modules[0].Label, withPrompt(c.For("mine"), want.Prompt)
		}
		if c.Err() != nil || !reflect.DeepEqual(c.For("mine"), want) || c.Catalog.Modules[0].Label != label || c.Catalog.Find("replit") != nil || c.For("").SkipRC {
			t.Errorf("%s: got %+v, %v", name, c.For("mine"), c.Err())
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"reach = false\n\npromt = 'x'":        `:3: unknown key "promt"; did you mean "prompt"?`,
		"[guard]\nenable = false":             `:2: unknown key "enable"; did you mean "enabled"?`,
		"[guard]\nprompt = 'x'":               `:2: unknown key "prompt"; expected one of: enabled`,
		"\nreach = 'false'":                   `:2: "reach" needs true or false`,
		"prompt =\u00a0'x'":                   "no-break space",
		"\nreach = no":                        ":2: ",
		"reach = true\nreach = false":         ":2: ",
		"[env]\nPORT = 80":                    `:2: "PORT" needs a string here, not a number`,
		"[env]\n'A B' = 'c'":                  ":2: \"A B\" is not the name of a variable",
		"[env]\nAGENT_DETECTED = 'false'":     ":2: AGENT_DETECTED is agentsh's own",
		"env.A = \"\\u0000\"":                 "NUL",
		"\n[agent.claud]":                     `:2: unknown agent "claud"; the nearest is "claude"`,
		"[agent.claude]\n[agent.claude_code]": ":2: \"claude_code\" is the second section",
		"disable = ['replitt']":               `the nearest is "replit"`,
		"guard.deny = [{ reason = 'x' }]":     `"command" is missing`,
		"guard.protect = ['data']":            "start with / or ~/",
		"guard.deny = ['eval x']":             "none that agentsh can guard",
		"guard.deny = ['a;b']":                "none that agentsh can guard",
		"undo.max_size = 5":                   "a size with its unit",
		"undo.max_size = '1,5 GB'":            "a size with its unit",
		"undo.skip = ['[a']":                  "not a glob",
		"update.interval_days = 1.5":          "whole number from 0 to 3650",
		"keep = " + strings.Repeat("[", 100) + strings.Repeat("]", 100): "nested more than 64",
		"keep = " + strings.Repeat("[", 500000):                         "config.toml",
		strings.Repeat("a.", 100000) + "a = 1":                          "nested more than 64",
		strings.Repeat("#", files.MaxSize+1):                            "more than the limit of 1048576",
	} {
		c := Load(folder(t, map[string]string{FileName: text}))
		defaults := defaultSettings()
		defaults.Undo.InDoubt = true
		if err := c.Err(); err == nil || !strings.Contains(err.Error(), want) || !reflect.DeepEqual(c.For(""), defaults) {
			t.Errorf("%.60q: got %v, want %q and the defaults", text, err, want)
		}
	}
}

func TestTooManyModules(t *testing.T) {
	list := `{"agents": [` + strings.Repeat(`{"name": "a"},`, 1200) + `{"name": "a"}]}`
	c := Load(folder(t, map[string]string{"modules/1.json": list, "modules/2.json": list}))
	if err := c.Err(); err == nil || !strings.Contains(err.Error(), "2.json: passes the limit of 2000") || c.Catalog.Find("a") == nil {
		t.Errorf("got %v", err)
	}
}

func TestSetAutoUpdateKeepsTheRest(t *testing.T) {
	for before, after := range map[string]string{
		"":                                 "[update]\nauto = true\n",
		"# mine\nreach = false":            "# mine\nreach = false\n[update]\nauto = true\n",
		"[update]\nauto  =  false # why\n": "[update]\nauto  =  true # why\n",
		"[update] # note\ninterval_days = 3\n[env]\nauto = 'x'\n": "[update] # note\nauto = true\ninterval_days = 3\n[env]\nauto = 'x'\n",
		"update.auto=false\n":                   "update.auto=true\n",
		"update.interval_days = 3\n[env]\n":     "update.auto = true\nupdate.interval_days = 3\n[env]\n",
		"update = { interval_days = 3 }\n":      "update = { auto = true, interval_days = 3 }\n",
		"update = { auto = false }\n":           "update = { auto = true }\n",
		"prompt = '''\n[update]\nauto = 1'''\n": "prompt = '''\n[update]\nauto = 1'''\n\n[update]\nauto = true\n",
	} {
		for _, save := range []func(string) string{
			func(s string) string { return s }, savings["UTF-16"], savings["UTF-16 big-endian"], savings["CRLF"], savings["a byte-order mark"],
			savings["a comment in a Windows code page"],
		} {
			if !strings.Contains(before, "\n") && save("\n") != "\n" {
				continue
			}
			dir := folder(t, map[string]string{FileName: save(before)})
			err := SetAutoUpdate(dir, true)
			if got, _ := os.ReadFile(filepath.Join(dir, FileName)); err != nil || string(got) != save(after) || !Load(dir).Update.Auto {
				t.Errorf("%q became %q, want %q; error %v", before, got, after, err)
			}
		}
	}
	if err := SetAutoUpdate(folder(t, map[string]string{FileName: "broken ="}), true); !strings.Contains(fmt.Sprint(err), "config.toml:1") {
		t.Errorf("got %v", err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(sampleSettings))
	f.Add([]byte("update = {auto = false}\n[[agent]]\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text := files.Decode(data)
		c := Load("")
		if c.applySettings("f", text) != nil {
			return
		}
		edited := Load("")
		if err := edited.applySettings("f", withAuto(text, "true")); err != nil || !edited.Update.Auto || !reflect.DeepEqual(edited.shell, c.shell) {
			t.Errorf("%q became %q: %v", text, withAuto(text, "true"), err)
		}
	})
}

func TestATypoLiftsNoRule(t *testing.T) {
	for _, typo := range []string{"promt = 'x'", "prompt = x", "prompt = 'x", "reach = 'no'", "disable = ['nosuch']"} {
		c := Load(folder(t, map[string]string{FileName: typo + "\n[guard]\ndeny = ['a;b', 'halt']\nprotect = ['~/x']\n[agent.claude]\nguard.deny = ['reboot']\n"}))
		if got := c.For("claude_code").Guard; !reflect.DeepEqual(got.Denied(), []string{"halt", "reboot"}) || len(got.Protect) != 1 || c.RulesInDoubt == nil {
			t.Errorf("%s leaves %+v and %v", typo, got, c.RulesInDoubt)
		}
	}
}

func withPrompt(s Settings, prompt string) Settings {
	s.Prompt = prompt
	return s
}

func TestABadLineNeverWidensWhatIsAllowed(t *testing.T) {
	for name, text := range map[string]string{
		"a broken header":        "[guard\ndeny = ['halt']",
		"a misspelt table":       "[guards]\ndeny = ['halt']",
		"a misspelt key":         "[guard]\ndenny = ['halt']",
		"a misspelt agent":       "[agent.claud.guard]\ndeny = ['halt']",
		"a doubled key":          "[guard]\ndeny = ['reboot']\ndeny = ['halt']",
		"a missing comma":        "[guard]\ndeny = [\n'reboot'\n'halt', # 'not this'\n]",
		"a missing bracket":      "[guard]\ndeny = ['reboot', 'halt'\n[undo]\ndays = 3",
		"a missing quote":        "[guard]\ndeny = ['reboot',\n'halt]",
		"typographic quotes":     "[guard]\ndeny = [“halt”]",
		"a broken table":         "[guard]\ndeny = [{ command = 'halt' reason = 'no' }]",
		"another agent's header": "[guard]\ndeny = ['halt']\n[agent.codex.guard\nallow = ['halt']\nenabled = false",
	} {
		g := Load(folder(t, map[string]string{FileName: text})).For("claude_code").Guard
		if !slices.Contains(g.Denied(), "halt") || g.Allow != nil || slices.Contains(g.Denied(), "not") {
			t.Errorf("%s leaves %+v", name, g)
		}
		if project, err := ParseProject("/r", "f", []byte(text)); err == nil || !slices.Contains(project.enabled().Denied(), "halt") {
			t.Errorf("in a project file, %s leaves %+v and %v", name, project, err)
		}
	}
}

func TestEveryUnknownKeyIsReportedAtOnce(t *testing.T) {
	err := Load(folder(t, map[string]string{FileName: "promt = 'x'\nreach = 3\n[undo]\ndayz = 3\n[agent.claude.guard]\nalow = []"})).Err()
	for _, want := range []string{`:1: unknown key "promt"`, `:4: unknown key "dayz"`, `:6: unknown key "alow"`} {
		if strings.Count(fmt.Sprint(err), want) != 1 {
			t.Errorf("%q is not once in %v", want, err)
		}
	}
}

func TestAnAgentsSettingsFollowItsFolder(t *testing.T) {
	moved := t.TempDir()
	dirs := places.Locate(proc.EnvOf("HOME="+t.TempDir(), "CODEX_HOME="+moved))
	if paths := Load("").AgentsSettings(dirs); !slices.Contains(paths, filepath.Join(moved, "config.toml")) {
		t.Errorf("got %q", paths)
	}
}
