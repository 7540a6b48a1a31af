//go:build agents && linux

package agents

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/terminal"
)

// An agent runs in no other way than this: in new network, pid and mount
// namespaces with only loopback, as a user that exists only there, with an
// empty environment, a dummy key and a throw-away home. All that it starts ends
// with the namespace.

const (
	jobVariable = "AGENTSH_TEST_JOB"
	uid         = 4242
	dummyKey    = "dummy-key-not-a-secret"
	resultLimit = 2 * time.Minute
	exitLimit   = 20 * time.Second
)

// job is one conversation, or several at once.
type job struct {
	Conversations     []conversation
	Shell, Home, Root string
}

type conversation struct {
	Agent    agent
	Commands []string
}

// run returns what the agent told the model of each command, as far as it got.
func (j job) run() (results []string, problem string) {
	cmd := exec.Command("unshare", "--net", "--pid", "--kill-child", "--mount-proc", must(os.Executable()))
	cmd.Env = []string{jobVariable + "=" + encode(j), "PATH=/usr/sbin:/usr/bin:/sbin:/bin"}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	_ = json.Unmarshal(out, &results)
	return results, stderr.String()
}

// inside is the first process of the namespaces.
func (j job) inside() {
	if interfaces := must(net.Interfaces()); os.Getpid() != 1 || len(interfaces) != 1 || interfaces[0].Name != "lo" {
		log.Fatal("not in a namespace with only loopback")
	}
	check(exec.Command("ip", "link", "set", "lo", "up").Run())
	// Some agents ask the user database for the shell.
	passwd := filepath.Join(j.Home, "tmp/passwd")
	check(files.Rewrite(passwd, fmt.Appendf(nil, "root:x:0:0::/root:/bin/sh\ntester:x:%d:%[1]d::%s:%s\n", uid, j.Home, j.Shell)))
	check(syscall.Mount(passwd, "/etc/passwd", "", syscall.MS_BIND, ""))

	var models []*model
	var commands []*exec.Cmd
	for _, c := range j.Conversations {
		m := &model{commands: c.Commands, results: make(chan string, len(c.Commands))}
		url := httptest.NewServer(m).URL
		fill := strings.NewReplacer("{url}", url, "{key}", dummyKey, "{work}", j.Home+"/work").Replace
		for name, content := range c.Agent.Files {
			configure(filepath.Join(j.Home, name), fill(content))
		}
		models = append(models, m)
		commands = append(commands, j.command(c.Agent, fill))
	}
	check(exec.Command("chown", "-hR", fmt.Sprintf("%d:%[1]d", uid), j.Home).Run())

	var screens []*terminal.Terminal
	for _, cmd := range commands {
		screens = append(screens, must(terminal.Start(cmd)))
	}
	var results []string
	defer func() { fmt.Println(encode(results)) }()
	for i, m := range models {
		for range m.commands {
			select {
			case result := <-m.results:
				results = append(results, result)
			case <-time.After(resultLimit):
				log.Printf("no result within %v; the agent's terminal shows:\n%q", resultLimit, screens[i].Output())
				return
			}
		}
	}
	// An agent that is killed may leave a lock behind, for which its next run would wait. An interface never ends.
	for _, screen := range screens {
		_, _ = screen.Wait(exitLimit)
	}
	awaitOurProcesses()
}

// configure writes a file of the agent's settings, and keeps the hooks that `setup` has added to it.
func configure(path, content string) {
	var present, wanted object
	old, _ := os.ReadFile(path)
	if json.Unmarshal(old, &present) == nil && present["hooks"] != nil {
		check(json.Unmarshal([]byte(content), &wanted))
		wanted["hooks"] = present["hooks"]
		content = encode(wanted)
	}
	check(files.Rewrite(path, []byte(content)))
}

// awaitOurProcesses lets the last step end, which the end of the namespace would cut short.
func awaitOurProcesses() {
	isOurs := func(path string) bool {
		args, _ := os.ReadFile(path)
		return strings.Contains(string(args), "agentsh\x00upkeep") || strings.Contains(string(args), "agentsh\x00event")
	}
	const patience = 10 * time.Second
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if !slices.ContainsFunc(must(filepath.Glob("/proc/[0-9]*/cmdline")), isOurs) {
			return
		}
	}
}

// command starts the agent as a person does: as a rule, from a shell that has read its rc file.
func (j job) command(a agent, fill func(string) string) *exec.Cmd {
	launch := []string{"-i", "-c", `exec "$@"`, j.Shell}
	if filepath.Base(j.Shell) == "fish" {
		launch = []string{"-i", "-c", "exec $argv", "--"}
	}
	argv := strings.Fields(a.Command)
	argv[slices.Index(argv, "{prompt}")] = "run the command"
	argv[0] = filepath.Join(j.Root, a.Folder, "node_modules", argv[0])
	if a.Run != "" {
		argv = slices.Concat([]string{j.Home + "/.local/bin/agentsh", "run"}, strings.Fields(a.Run), argv)
	}
	cmd := exec.Command(j.Shell, slices.Concat(launch, argv)...)
	if a.FromDesktop {
		cmd = exec.Command(argv[0], argv[1:]...)
	}
	cmd.Dir, cmd.SysProcAttr = j.Home+"/work", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	// Without SHLVL, bash -c reads .bashrc when its stdin is a socket.
	cmd.Env = []string{
		"HOME=" + j.Home, "SHELL=" + j.Shell, "PATH=" + j.Root + "/node/bin:/usr/bin:/bin", "USER=tester", "LANG=C.UTF-8",
		"TERM=xterm-256color", "TMPDIR=" + j.Home + "/tmp", "DO_NOT_TRACK=1", "SHLVL=1",
	}
	for _, entry := range a.Env {
		cmd.Env = append(cmd.Env, fill(entry))
	}
	return cmd
}
