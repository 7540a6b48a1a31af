//go:build unix

package shells

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// linters check a rendered script. Of shellcheck's checks, these must be off.
var linters = map[string][]string{
	"zsh":  {"zsh", "-n"},
	"fish": {"fish", "-n"},
	"sh":   {"shellcheck", "--norc", "--shell=sh", "--exclude=SC1090,SC2016,SC2050,SC2157"},
	"bash": {"shellcheck", "--norc", "--shell=bash", "--exclude=" + strings.Join([]string{
		"SC1090",        // it cannot follow the user's files
		"SC2016",        // traps and prompts are expanded later
		"SC2034,SC2154", // variables are shared with the blocks, the user and other tools
		"SC2162",        // a stand-in for read hands on its arguments as they are
		"SC2050,SC2157", // a test of a placeholder is constant once that is filled in
		"SC2319",        // it takes the $? that a function starts with for that of the if around it
		"SC2128,SC2178", // PROMPT_COMMAND is a string or an array
	}, ",")},
}

// rendered returns every kind of script of a shell.
func rendered(shell Shell) map[string]string {
	env := proc.EnvOf("HOME=/home/me", "PATH=/bin", "EDITOR=vi", "AGENTSH_CHANGED=EDITOR")
	c, dirs := config.Load(""), places.Locate(env)
	install := profile.Install{Binary: "/bin/agentsh", Shims: "/home/me/agentsh/shims"}
	for _, other := range All() {
		if reacher, reaches := other.(Reacher); reaches {
			install.Reach = append(install.Reach, reacher.Reach("/home/me/agentsh/hook."+other.Name()))
		}
	}
	person, hook := profile.Person{Install: install, Env: profile.PersonsEnv(c, detect.Verdict{}, env, install.Reach), AskPlugins: true}, profile.ForHook(c)
	hook.Person.Install, hook.Path, hook.Sources = install, "/home/me/agentsh/hook", []string{install.Binary}
	hook.Note = "/home/me/agentsh/path"
	hook.Person.Plugins = []string{"/a.sh", "/a.fish"}
	person.Plugins = hook.Person.Plugins
	scripts := map[string]string{
		"person": shell.Person(&person), "hook": shell.Hook(&hook), "warning": shell.Warning("it's bad", false),
		"completion": shell.Completion([]Command{{Name: "a", Flags: []Word{{Name: "b", Choices: []string{"c"}}}, Arguments: []Word{{Name: "d", Rest: true}}}}),
	}
	for _, file := range []File{{RC: true}, {}} {
		scripts[fmt.Sprint("block", file.RC)] = strings.Join(shell.Lines(Block{File: file, Top: true, Hook: hook.Path, Home: dirs.Home})[0], "\n")
	}
	for _, full := range []bool{false, true} {
		id := profile.Identify(c, detect.Verdict{Name: "test"}, dirs)
		environment := profile.Environment{Identity: id, Install: install}
		a := profile.Agent{
			Identity: id, Install: install, Env: environment.Changes(env), Watched: environment.Names(env),
			ReadsNoRC: !full, PlainPrompt: full, ReplaysSnapshot: full, TakesSnapshot: full, OnTerminal: true,
		}
		if a.SkipRC = full; full {
			a.Arrival = profile.Arrival{Returns: true, QuietLogin: true}
			a.Judged, a.Keep = []string{"npm", "kubectl"}, []string{"ls", "du"}
		}
		scripts[fmt.Sprint("agent", full)] = shell.Agent(&a)
	}
	bare := profile.Agent{Identity: profile.Identify(c, detect.Verdict{Name: "test"}, dirs), Install: install, Watched: []string{"PATH"}, IsBare: true}
	scripts["bare"] = shell.Agent(&bare)
	if bourne, is := shell.(Bourne); is {
		p := &proc.Process{Exe: "/bin/sh", Args: []string{"sh", "-c", "true"}}
		scripts["quietly"] = bourne.RunQuietly(p, profile.Arrival{Returns: true, QuietFile: "/home/me/rc"})
		relay := profile.Relay{Binary: install.Binary, Stdout: "/pipe"}
		scripts["relay"] = bourne.AskForRelay(install.Binary) + bourne.UseRelay(relay)
	}
	return scripts
}

func TestTheRenderedScriptsPassTheLinters(t *testing.T) {
	silent := script.Unknown
	script.Unknown = func(name string) { t.Errorf("@%s@ has no value", name) }
	defer func() { script.Unknown = silent }()
	for _, shell := range All() {
		linter, has := linters[shell.Name()]
		if !has && shell.Name() == "pwsh" {
			continue // `make test-conda` has it
		}
		for name, text := range rendered(shell) {
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command(linter[0], append(linter[1:], path)...)
			cmd.Env = []string{"HOME=" + filepath.Dir(path), "LANG=C.UTF-8", "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
			if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
				t.Errorf("%s's %s script: %v\n%s", shell.Name(), name, err, out)
			}
		}
	}
}

func TestAnUnknownPlaceholderIsAnEmptyWord(t *testing.T) {
	if got := (script.Values{"A": "@B@"}).Render("# note\n\techo @A@ \"$@\" @NOSUCH@\n"); got != "echo @B@ \"$@\" ''\n" {
		t.Errorf("got %q", got)
	}
}
