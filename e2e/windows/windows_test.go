//go:build windows

package windows

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
)

func TestAParentNamedCodexIsAnAgent(t *testing.T) {
	u := newUser(t)
	u.expect(u.run("codex", "pipe", "agentsh", "detect", "--json"), 0, "codex")
	u.expect(u.run("codex", "pipe", "cmd", "/c", "agentsh", "explain"), 0, `codex`)
	u.expect(u.run("unknown", "pipe", "agentsh", "detect"), 1, "")
	u.expect(u.run("codex", "pipe", "agentsh", "interactive"), 1, "")
	u.expect(u.run("agentsh", "agents"), 0, "Codex")
}

func TestOutputIsTrueOnlyIfTheHarnessReadsIt(t *testing.T) {
	u := newUser(t)
	check(os.WriteFile(u.path(`work\tool.cmd`), []byte("@agentsh output\r\n"), 0o700))
	for line, want := range map[string]int{
		"pipe agentsh output": 0, "pipe cmd /c agentsh output": 0, "pipe cmd /c cmd /c agentsh output": 0, "pipe cmd /c tool.cmd": 0,
		"file agentsh output": 0, "file cmd /c agentsh output": 0, "pipe bash -c plain agentsh output": 0,
		"pipe bash -c pipe agentsh output": 1, "pipe cmd /c agentsh output >out": 1, "file cmd /c agentsh output >out": 1,
		"pipe cmd /c agentsh output >NUL": 1, "pipe unknown pipe agentsh output": 1,
	} {
		if r := u.run("codex", strings.Fields(line)...); r.code != want {
			t.Errorf("%s: %+v", line, r)
		}
	}
	u.expect(u.run("codex", "pipe", "bash", "-c", "pipe", "agentsh", "output", "--json"), 1, "redirected to a pipe")
}

func TestTheConfigurationIsUnderAppData(t *testing.T) {
	u := newUser(t)
	check(os.WriteFile(u.path(`AppData\Roaming\agentsh\config.toml`), []byte("[guard]\r\ndeny = ['git gc']\r\n"), 0o600))
	u.expect(u.run("agentsh", "guard", "--", `C:\Git\GIT.EXE`, "gc"), 77, "refused")
	u.expect(u.run("agentsh", "run", "unknown", "pipe", "git", "gc"), 77, "refused")
	u.expect(u.run("agentsh", "log"), 0, "refused")
	must(os.Stat(u.path(`AppData\Local\agentsh\shims\git.exe`)))
}

func TestAShimHandsOnArgumentsStreamsAndTheExitCode(t *testing.T) {
	u, args := newUser(t), []string{"log", "", "a b", `say "hi"`, `C:\dir\`, `back\"slash`, "%PATH%", "a&b|c^", "é’日本", "--"}
	check(os.WriteFile(u.path(`AppData\Roaming\agentsh\config.toml`), []byte("[guard]\ndeny = ['git gc']\n"), 0o600))
	want := result{string(must(json.Marshal(args))) + "\n", "typed", 42}
	if got := u.run("agentsh", append([]string{"run", "--", "codex", "command", "git"}, args...)...); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	u.expect(u.run("agentsh", "run", "--", "codex", "command", "git", "gc"), 77, "refused")
}

func TestRunStartsABatchFile(t *testing.T) {
	u := newUser(t)
	check(os.WriteFile(u.path("my agent.cmd"), []byte("@git %*\r\n"), 0o700))
	u.expect(u.run("agentsh", "run", "--", u.path("my agent.cmd"), "log", "a b", "c|d"), 42, `["log","a b","c|d"]`)
}

func TestProtectedPlacesHaveAnyCaseAndEitherSlash(t *testing.T) {
	u, system := newUser(t), os.Getenv("SystemRoot")
	for _, path := range []string{filepath.VolumeName(system) + `\`, system, os.Getenv("ProgramFiles"), u.dir, u.path("Documents"), u.path("AppData"), `..`, `..\Documents\`, `\`} {
		for _, spelling := range []string{path, strings.ToUpper(path), strings.ToLower(filepath.ToSlash(path))} {
			u.expect(u.run("agentsh", "guard", "--", "rm", "-rf", spelling), 77, "refused")
		}
	}
	check(os.Mkdir(u.path(`Documents\old`), 0o700))
	u.expect(u.run("agentsh", "guard", "--", "rm", "-rf", u.path(`Documents\old`)), 0, "")
}

func TestWhatAnAgentDeletesComesBack(t *testing.T) {
	u := newUser(t)
	check(os.Mkdir(u.path(`work\src`), 0o700))
	check(os.WriteFile(u.path(`work\src\a.txt`), []byte("work"), 0o600))
	u.expect(u.run("agentsh", "run", "--", "codex", "command", "rm", "-r", "src"), 0, "")
	if _, err := os.Stat(u.path(`work\src`)); err == nil {
		t.Fatal("rm has deleted nothing")
	}
	u.expect(u.run("agentsh", "undo"), 0, "src")
	if text, err := os.ReadFile(u.path(`work\src\a.txt`)); string(text) != "work" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestUpdateSaysHow(t *testing.T) {
	if r := newUser(t).run("agentsh", "update"); r.code == 0 || !strings.Contains(r.stderr, "to update it") {
		t.Errorf("got %+v", r)
	}
}

// A child is as young as a process that has been given the pid of an ancestor.
func TestAYoungerProcessIsNoAncestor(t *testing.T) {
	child := exec.Command(filepath.Join(binDir, "git.exe"))
	input := must(child.StdinPipe())
	check(child.Start())
	_, err := proc.System().Process(child.Process.Pid)
	check(input.Close())
	_ = child.Wait()
	if err == nil || !strings.Contains(err.Error(), "another process has its pid") {
		t.Errorf("got %v", err)
	}
	self := must(proc.System().Process(os.Getpid()))
	if self.Name != "windows.test" || !slices.Equal(self.Operands, os.Args[1:]) || !slices.Contains(must(proc.System().Environ(self.PID)), "OS=Windows_NT") {
		t.Errorf("got %+v", self)
	}
}

func TestSetupEditsThePowerShellProfileAndTakesItBack(t *testing.T) {
	const mine = "using namespace System.IO\r\nSet-Alias g git\r\n"
	u := newUser(t)
	profile := u.path(`Documents\PowerShell\Microsoft.PowerShell_profile.ps1`)
	check(files.Rewrite(profile, []byte(mine)))
	u.expect(u.run("agentsh", "setup", "--yes"), 0, profile)
	u.expect(u.run("agentsh", "doctor"), 0, "every block is in place")
	if others := must(filepath.Glob(u.path(".*"))); others != nil {
		t.Errorf("setup has made %q", others)
	}
	if text := string(must(os.ReadFile(profile))); !strings.Contains(text, `"$HOME/AppData/Local/agentsh/hook.pwsh"`) {
		t.Errorf("the profile is:\n%s", text)
	}
	must(os.Stat(u.path(`AppData\Local\agentsh\hook.pwsh`)))
	u.expect(u.run("codex", "pipe", "agentsh", "init", "pwsh"), 0, "$env:AGENT_DETECTED = 'true'")
	u.expect(u.run("agentsh", "setup", "--remove", "--yes"), 0, profile)
	if text := string(must(os.ReadFile(profile))); text != mine {
		t.Errorf("the profile is:\n%s", text)
	}
	if _, err := os.Stat(u.path(`Documents\WindowsPowerShell`)); err == nil {
		t.Error("Windows PowerShell has got a profile, which it may not run")
	}
}

// A PATH in Windows's form would leave Git Bash without any program.
func TestGitBashGetsOnlyTheVerdict(t *testing.T) {
	u := newUser(t)
	r := u.run("codex", "pipe", "agentsh", "init", "bash")
	if u.expect(r, 0, "AGENT_DETECTED=true"); strings.Contains(r.stdout, "PATH") {
		t.Errorf("got %+v", r)
	}
}
