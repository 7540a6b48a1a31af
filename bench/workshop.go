//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// workshop is a temporary folder with the binaries, and homes for the trials.
type workshop struct {
	dir      string
	cleanups []func()
	stdin    string // of the processes that are prepared from now on; "" is the null device
}

func newWorkshop() *workshop {
	w := &workshop{dir: must(os.MkdirTemp("", "agentsh-bench"))}
	w.write("empty/go.mod", "module empty\n\ngo 1.26\n")
	w.write("empty/main.go", "package main\n\nfunc main() {}\n")
	floor := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", w.path("built/empty"), ".")
	floor.Dir = w.path("empty")
	// The linker writes through a mapping, and leaves its output in pages that are
	// slower to map than those of an installed program such as the peers.
	install := exec.Command("cp", "-R", w.path("built"), w.path("bin"))
	for _, build := range []*exec.Cmd{exec.Command("sh", "scripts/build.sh", w.path("built")), floor, install} {
		build.Stderr = os.Stderr
		check(build.Run())
	}
	return w
}

func (w *workshop) finish() {
	for _, cleanup := range w.cleanups {
		cleanup()
	}
}

func (w *workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workshop) write(name, content string) string {
	check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	check(os.WriteFile(w.path(name), []byte(content), 0o644))
	return w.path(name)
}

// env is a small environment with the named home, and more entries.
func (w *workshop) env(home string, more ...string) []string {
	check(os.MkdirAll(w.path(home), 0o755))
	return append([]string{
		"HOME=" + w.path(home), "PATH=" + w.path("bin") + ":/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin",
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHLVL=1", "USER=bench",
	}, more...)
}

func (w *workshop) command(env []string, argv ...string) *exec.Cmd {
	program := w.path("bin/" + argv[0])
	if _, err := os.Stat(program); err != nil {
		program = must(exec.LookPath(argv[0]))
	}
	return &exec.Cmd{Path: program, Args: argv, Env: env, Dir: w.dir}
}

// process times a command whose stdout is a pipe, as in $(...).
func (w *workshop) process(env []string, argv ...string) func() time.Duration {
	return w.expecting(0, env, argv...)
}

func (w *workshop) expecting(code int, env []string, argv ...string) func() time.Duration {
	model := w.command(env, argv...)
	attributes := &syscall.ProcAttr{Dir: model.Dir, Env: env}
	stdin := must(os.OpenFile(cmp.Or(w.stdin, os.DevNull), os.O_RDWR|syscall.O_NOCTTY, 0))
	return func() time.Duration {
		reader, writer, err := os.Pipe()
		check(err)
		attributes.Files = []uintptr{stdin.Fd(), writer.Fd(), os.Stderr.Fd()}
		var status syscall.WaitStatus
		start := time.Now()
		pid := must(syscall.ForkExec(model.Path, argv, attributes))
		check(writer.Close())
		must(io.Copy(io.Discard, reader))
		for _, err = syscall.Wait4(pid, &status, 0, nil); errors.Is(err, syscall.EINTR); {
			_, err = syscall.Wait4(pid, &status, 0, nil)
		}
		took := time.Since(start)
		if check(reader.Close()); status.ExitStatus() != code {
			log.Panicf("%q exited %d, not %d", argv, status.ExitStatus(), code)
		}
		return took
	}
}

// printMemory reports a command's peak, as time(1) measures it. A child of this
// process would start out with this process's own.
func (w *workshop) printMemory(env []string, limit int, argv ...string) {
	if _, err := os.Stat("/usr/bin/time"); err != nil || runtime.GOOS != "linux" {
		return
	}
	cmd := exec.Command("/usr/bin/time", append([]string{"-f", fmt.Sprintf("  peak memory of %s: %%M kB (limit %d)", filepath.Base(argv[0]), limit)}, argv...)...)
	cmd.Env, cmd.Stderr = env, os.Stdout
	check(cmd.Run())
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		fmt.Printf("  %s is not installed, and is left out\n", program)
	}
	return err == nil
}
