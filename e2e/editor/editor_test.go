//go:build editor && linux

// Package editor drives the terminal of real VS Code: `make test-editor`.
//
// The editor runs in no other way than this: in new network, pid and mount
// namespaces with only loopback, in a throw-away home, with telemetry and
// updates off. All that it starts ends with the namespace.
package editor

import (
	"encoding/json"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

const (
	serverVariable = "AGENTSH_TEST_SERVER"
	address        = "127.0.0.1:8080" // free, since the namespace is new
)

func TestMain(m *testing.M) {
	if server := os.Getenv(serverVariable); server != "" {
		inside(server, os.Getenv("HOME"))
		return
	}
	os.Exit(m.Run())
}

// inside is the first process of the namespaces.
func inside(server, root string) {
	if interfaces := must(net.Interfaces()); os.Getpid() != 1 || len(interfaces) != 1 || interfaces[0].Name != "lo" {
		log.Fatal("not in a namespace with only loopback")
	}
	check(exec.Command("ip", "link", "set", "lo", "up").Run())
	until := func(what string, done func() error) {
		for start := time.Now(); done() != nil; time.Sleep(200 * time.Millisecond) {
			if time.Since(start) > 5*time.Minute {
				log.Fatal("still waiting for ", what)
			}
		}
	}
	// conda-forge's launcher splits arguments at spaces.
	check(exec.Command(server+"/bin/node", server+"/share/code-server/out/node/entry.js", "--bind-addr", address, "--auth", "none",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--user-data-dir", root+"/data", "--extensions-dir", root+"/extensions").Start())
	until("the server", func() error { _, err := net.Dial("tcp", address); return err })
	// The extension starts once a window connects. Only root gets here, and Chromium has no sandbox for root.
	check(exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-port=0", "--user-data-dir="+root+"/browser", "http://"+address).Start())
	until("the results", func() error { _, err := os.Stat(root + "/results.json"); return err })
}

var steps = []struct {
	command, output string
	code            int
}{
	{"echo hi", "hi", 0},
	{"sh -c 'echo out; exit 7'", "out", 7},
	{"printenv AGENT_DETECTED", "true", 0},
	{"cat; echo returned", "returned", 0},
	{"git reset --hard", "agentsh: refused", 77},
	{"echo one\necho two", "two", 0},
	{"ls nosuch", "nosuch", 2},
	{"rm tracked; ls -A", ".git", 0},
}

// terminal prepares a home, and returns the extension's job for it.
func terminal(root, name, rc string) map[string]any {
	shell, _, _ := strings.Cut(name, "-")
	home := filepath.Join(root, name)
	check(files.Rewrite(filepath.Join(home, "."+shell+"rc"), []byte("alias rm='rm -i'; HISTCONTROL=ignoreboth\n"+rc+"\n")))
	prepare := exec.Command("sh", "-ec", `"$0" setup --yes; git init -q work; cd work; echo old >tracked; git add .
git -c user.name=test -c user.email=test@example.invalid commit -qm start; echo new >tracked`, root+"/bin/agentsh")
	prepare.Dir, prepare.Env = home, []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
	check(prepare.Run())
	var commands []string
	for _, step := range steps {
		commands = append(commands, step.command)
	}
	// VS Code finds zsh's files by ZDOTDIR.
	env := map[string]string{"HOME": home, "ZDOTDIR": home, "CLINE_ACTIVE": "true"}
	return map[string]any{"commands": commands, "options": map[string]any{"name": name, "shellPath": must(exec.LookPath(shell)), "cwd": home + "/work", "env": env}}
}

func TestEveryCommandGivesItsOutputAndExitCode(t *testing.T) {
	p10k := os.Getenv("AGENTSH_TEST_P10K")
	if p10k == "" || os.Geteuid() != 0 {
		t.Fatal("this needs root, to make namespaces, and a clone of powerlevel10k in AGENTSH_TEST_P10K")
	}
	// The name is short, since the folder holds sockets.
	root := must(os.MkdirTemp("", "ed"))
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	check(exec.Command("sh", "../../scripts/build.sh", root+"/bin").Run())
	check(os.CopyFS(root+"/extensions/agentsh.agentsh-test-0.0.1", os.DirFS("testdata/extension")))
	check(files.Rewrite(root+"/data/User/settings.json", []byte(`{"telemetry.telemetryLevel": "off", "update.mode": "none", "extensions.autoUpdate": false,
"extensions.autoCheckUpdates": false, "workbench.enableExperiments": false, "chat.disableAIFeatures": true, "git.enabled": false}`)))
	rcs := map[string]string{
		"bash": "", "zsh": "", "zsh-p10k": "source " + p10k + "/powerlevel10k.zsh-theme; source " + p10k + "/config/p10k-lean.zsh; POWERLEVEL9K_DISABLE_GITSTATUS=true",
	}
	// A server's first zsh gets no shell integration.
	jobs := []any{map[string]any{"commands": []string{}, "options": map[string]any{"name": "first", "shellPath": must(exec.LookPath("zsh"))}}}
	for name, rc := range rcs {
		jobs = append(jobs, terminal(root, name, rc))
	}
	check(files.Rewrite(root+"/terminals.json", must(json.Marshal(jobs))))

	cmd := exec.Command("unshare", "--net", "--pid", "--kill-child", "--mount-proc", must(os.Executable()))
	cmd.Env = []string{
		serverVariable + "=" + must(filepath.Abs("../../.tools/code-server")), "HOME=" + root, "TMPDIR=" + root,
		"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8", "SHELL=/bin/sh", "EXTENSIONS_GALLERY={}",
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var results map[string][]struct {
		Output             string
		Code, Milliseconds int
	}
	check(json.Unmarshal(must(os.ReadFile(root+"/results.json")), &results))
	for name := range rcs {
		if len(results[name]) != len(steps) {
			t.Fatalf("%s got no shell integration", name)
		}
		t.Logf("%s: the first command took %d ms", name, results[name][0].Milliseconds)
		for i, step := range steps {
			if got := results[name][i]; got.Code != step.code || !strings.Contains(got.Output, step.output) {
				t.Errorf("%s: %q gave %+v", name, step.command, got)
			}
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
