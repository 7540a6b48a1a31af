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
)

// job is one conversation.
type job struct {
	Agent             agent
	Shell, Home, Root string
	Commands          []string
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

	m := &model{commands: j.Commands, results: make(chan string, len(j.Commands))}
	fill := strings.NewReplacer("{url}", httptest.NewServer(m).URL, "{key}", dummyKey, "{work}", j.Home+"/work").Replace
	for name, content := range j.Agent.Files {
		check(files.Rewrite(filepath.Join(j.Home, name), []byte(fill(content))))
	}
	check(exec.Command("chown", "-hR", fmt.Sprintf("%d:%[1]d", uid), j.Home).Run())

	screen := must(terminal.Start(j.command(fill)))
	var results []string
	defer func() { fmt.Println(encode(results)) }()
	for range j.Commands {
		select {
		case result := <-m.results:
			results = append(results, result)
		case <-time.After(resultLimit):
			log.Printf("no result within %v; the agent's terminal shows:\n%q", resultLimit, screen.Output())
			return
		}
	}
}

// command starts the agent as a person does: as a rule, from a shell that has read its rc file.
func (j job) command(fill func(string) string) *exec.Cmd {
	launch := []string{"-i", "-c", `exec "$@"`, j.Shell}
	if filepath.Base(j.Shell) == "fish" {
		launch = []string{"-i", "-c", "exec $argv", "--"}
	}
	argv := strings.Fields(j.Agent.Command)
	argv[slices.Index(argv, "{prompt}")] = "run the command"
	argv[0] = filepath.Join(j.Root, j.Agent.Folder, "node_modules", argv[0])
	if j.Agent.Run != "" {
		argv = slices.Concat([]string{j.Home + "/.local/bin/agentsh", "run"}, strings.Fields(j.Agent.Run), argv)
	}
	cmd := exec.Command(j.Shell, slices.Concat(launch, argv)...)
	if j.Agent.FromDesktop {
		cmd = exec.Command(argv[0], argv[1:]...)
	}
	cmd.Dir, cmd.SysProcAttr = j.Home+"/work", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	// Without SHLVL, bash -c reads .bashrc when its stdin is a socket.
	cmd.Env = []string{
		"HOME=" + j.Home, "SHELL=" + j.Shell, "PATH=" + j.Root + "/node/bin:/usr/bin:/bin", "USER=tester", "LANG=C.UTF-8",
		"TERM=xterm-256color", "TMPDIR=" + j.Home + "/tmp", "DO_NOT_TRACK=1", "SHLVL=1",
	}
	for _, entry := range j.Agent.Env {
		cmd.Env = append(cmd.Env, fill(entry))
	}
	return cmd
}
