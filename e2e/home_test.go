//go:build unix

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/terminal"
)

// patience is how long a test waits for what should take milliseconds.
const patience = 30 * time.Second

const asAgent = "AI_AGENT=test"

// home is a throw-away HOME with an environment of its own. Commands run in its work folder.
type home struct {
	t   *testing.T
	dir string
	env []string
}

func newHome(t *testing.T) *home { return newHomeNamed(t, "home") }

func newHomeNamed(t *testing.T, name string) *home {
	// t.TempDir would put the test's name, with its odd characters, into the path.
	top := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "agentsh"))))
	t.Cleanup(func() { _ = os.RemoveAll(top) })
	check(os.Chmod(top, 0o755))
	h := &home{t: t, dir: filepath.Join(top, name)}
	// With these folders, fish does not start to index the manual pages.
	for _, dir := range []string{"work", "tmp", ".local/share/fish/generated_completions", ".cache/fish/generated_completions"} {
		check(os.MkdirAll(h.path(dir), 0o755))
	}
	h.env = []string{
		"HOME=" + h.dir, "PATH=" + binDir + ":" + toolDir + ":/usr/bin:/bin", "TMPDIR=" + h.path("tmp"), "TMUX_TMPDIR=" + top,
		"TERM=xterm-256color", "LANG=C.UTF-8", "SHLVL=1", "GIT_CONFIG_NOSYSTEM=1",
	}
	h.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n")
	return h
}

// forEach runs a parallel subtest with a new home for each of the shells.
func forEach(t *testing.T, shells []string, test func(h *home, shell string)) {
	t.Helper()
	for _, shell := range shells {
		if chosenBash != "" && (shell == "zsh" || shell == "fish") {
			continue
		}
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(newHome(t), shell)
		})
	}
}

// with returns the same home with more variables.
func (h *home) with(env ...string) *home { return &home{h.t, h.dir, slices.Concat(h.env, env)} }

// first returns the same home with dir at the front of PATH.
func (h *home) first(dir string) *home {
	return h.with("PATH=" + dir + ":" + binDir + ":" + toolDir + ":/usr/bin:/bin")
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

// write makes an executable file if content starts with #!.
func (h *home) write(name, content string) string {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	check(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	// A process that another test forks meanwhile would keep a script open, and so busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(os.WriteFile(h.path(name), []byte(content), mode))
	return h.path(name)
}

// read returns "(absent)" for a file that is not there.
func (h *home) read(name string) string {
	content, err := os.ReadFile(h.path(name))
	if err != nil {
		return absent
	}
	return string(content)
}

const absent = "(absent)"

func (h *home) configure(toml string) { h.write(".config/agentsh/config.toml", toml) }

var rcFiles = map[string]string{"zsh": ".zshrc", "bash": ".bashrc", "fish": ".config/fish/config.fish"}

func (h *home) rc(shell string, lines ...string) {
	h.write(rcFiles[shell], strings.Join(lines, "\n")+"\n")
}

// initLine is the line that the README gives.
func initLine(shell string) string {
	if shell == "fish" {
		return "agentsh init fish | source"
	}
	return `eval "$(agentsh init ` + shell + `)"`
}

// pick returns the text for fish, or the one for the other shells.
func pick(shell, bourne, fish string) string {
	if shell == "fish" {
		return fish
	}
	return bourne
}

func (h *home) setup() { h.t.Helper(); h.succeed("agentsh", "setup", "--yes") }

func (h *home) command(argv ...string) *exec.Cmd {
	program := argv[0]
	for _, dir := range []string{binDir, toolDir} {
		if _, err := os.Stat(filepath.Join(dir, argv[0])); err == nil && !filepath.IsAbs(argv[0]) {
			program = filepath.Join(dir, argv[0])
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*patience)
	h.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program)
	cmd.Args, cmd.Env, cmd.Dir, cmd.WaitDelay = argv, slices.Clone(h.env), h.path("work"), patience
	return cmd
}

type result struct {
	stdout, stderr string
	code           int
}

// exec runs cmd in a session of its own, so with no terminal at all.
func (h *home) exec(cmd *exec.Cmd) result {
	h.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	if err := cmd.Run(); cmd.ProcessState == nil {
		h.t.Fatalf("%q: %v", cmd.Args, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (h *home) run(argv ...string) result { h.t.Helper(); return h.exec(h.command(argv...)) }

// succeed returns the stdout of a command that must exit 0.
func (h *home) succeed(argv ...string) string {
	h.t.Helper()
	r := h.run(argv...)
	if r.code != 0 {
		h.t.Fatalf("%q exited %d:\n%s%s", argv, r.code, r.stdout, r.stderr)
	}
	return r.stdout
}

// script runs lines after the init line, in a shell that is not interactive.
func (h *home) script(shell string, lines ...string) result {
	h.t.Helper()
	return h.run(shell, "-c", initLine(shell)+"\n"+strings.Join(lines, "\n"))
}

// prints requires exactly this stdout, no stderr and success.
func (h *home) prints(r result, want string) {
	h.t.Helper()
	if r != (result{stdout: want}) {
		h.t.Errorf("got stdout %q, stderr %q and exit %d; want only %q", r.stdout, r.stderr, r.code, want)
	}
}

func (h *home) equal(what, got, want string) {
	h.t.Helper()
	if got != want {
		h.t.Errorf("%s is %q, want %q", what, got, want)
	}
}

func (h *home) contains(text string, parts ...string) {
	h.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (h *home) lacks(text string, parts ...string) {
	h.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			h.t.Errorf("%q should not be in:\n%q", part, text)
		}
	}
}

// eventually waits for something that another process does.
func (h *home) eventually(what string, done func() bool) {
	h.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("still waiting until %s", what)
		}
	}
}

// repository makes the work folder one, with an uncommitted change in "tracked".
func (h *home) repository() {
	h.t.Helper()
	h.succeed("sh", "-c", "git init -q && echo old >tracked && git add . && git commit -qm start && echo new >tracked")
}

// pane is a program on a pty.
type pane struct {
	*terminal.Terminal
	h     *home
	turns int
}

func (h *home) start(cmd *exec.Cmd) *pane {
	h.t.Helper()
	p := &pane{Terminal: must(terminal.Start(cmd)), h: h}
	h.t.Cleanup(p.Close)
	return p
}

// open starts an interactive shell, and waits until it takes commands.
func (h *home) open(argv ...string) *pane {
	h.t.Helper()
	p := h.start(h.command(argv...))
	p.enter("")
	return p
}

// onTerminal runs a command to its end on a pty, and returns its output with plain newlines.
func (h *home) onTerminal(cmd *exec.Cmd) (string, int) {
	h.t.Helper()
	p := h.start(cmd)
	code, err := p.Wait(10 * patience)
	if err != nil {
		h.t.Fatalf("%q does not end:\n%q", cmd.Args, p.Output())
	}
	return strings.ReplaceAll(p.Output(), "\r\n", "\n"), code
}

func (p *pane) until(text string) string {
	p.h.t.Helper()
	out, err := p.Until(text, patience)
	if err != nil {
		p.h.t.Fatalf("waiting for %q: %v; the terminal shows:\n%q", text, err, p.Output())
	}
	return out
}

// enter types a line, and returns all that appears until the shell has run
// another. A program that waits takes that other line for its answer.
func (p *pane) enter(line string) string {
	p.h.t.Helper()
	p.turns++
	if line != "" {
		line += "\n"
	}
	go p.Type(fmt.Sprintf("%secho turn''%d.\n", line, p.turns))
	return p.until(fmt.Sprintf("turn%d.\r\n", p.turns))
}

// startInner enters a line that starts a shell. fish 4 would keep what is typed ahead from that one.
func (p *pane) startInner(line, shell string) {
	p.h.t.Helper()
	if shell != "fish" {
		p.enter(line)
		return
	}
	p.Type(line + " -C \"echo inner''.\"\n")
	p.until("inner.\r\n")
	p.enter("")
}

// ask returns what a command writes to stdout, without the last newline.
func (p *pane) ask(command string) string {
	p.h.t.Helper()
	_ = os.Remove(p.h.path("answer"))
	p.enter(command + " >~/answer")
	return strings.TrimSuffix(p.h.read("answer"), "\n")
}

// bashIsOld is true of one before 5.1, whose PROMPT_COMMAND is no array.
func (h *home) bashIsOld() bool {
	return h.succeed("bash", "--norc", "-c", "echo $((BASH_VERSINFO * 100 + BASH_VERSINFO[1] < 501))") == "1\n"
}
