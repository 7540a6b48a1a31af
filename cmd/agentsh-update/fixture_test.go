//go:build unix

package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain also serves as an updater that dies at a given step.
func TestMain(m *testing.M) {
	if root := os.Getenv("UPDATE_ROOT"); root != "" {
		left, _ := strconv.Atoi(os.Getenv("UPDATE_STEPS"))
		u := newUpdater(root)
		u.Step = func() {
			if left--; left == 0 {
				_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
				select {}
			}
		}
		result, err := u.Run(context.Background())
		switch {
		case errors.Is(err, ErrBusy):
			os.Exit(3)
		case err != nil:
			panic(err)
		case len(result.Subjects) == 0:
			os.Exit(4)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func newUpdater(root string) *Updater {
	return &Updater{Root: root, AnswerLimit: AnswerLimit, Progress: func(string) {}}
}

// buildScript makes two binaries that print the file "version".
const buildScript = `set -e; test ! -e broken; mkdir -p "$1"
for name in agentsh agentsh-update; do printf '#!/bin/sh\necho %s; %s\n' "$(cat version)" "$(cat behaviour)" >"$1/$name"; chmod +x "$1/$name"; done
`

// fixture is a repository "upstream", and its clone "clone" with files of the user's.
type fixture struct {
	t        *testing.T
	dir, url string
	root     string
}

var transports = []string{"path", "file", "http"}

func newFixture(t *testing.T, transport string, cloneOptions string) *fixture {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	f := &fixture{t: t, dir: dir, url: dir + "/upstream", root: dir + "/clone"}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "XDG_") || name == "BASH_ENV" {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", dir)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("BUILD", buildScript)
	f.sh(`git config --global user.name test; git config --global user.email test@example.invalid; git config --global init.defaultBranch main
		git init -q upstream; cd upstream; git config uploadpack.allowFilter true; mkdir scripts dir gone
		printf %s "$BUILD" >scripts/build.sh; printf '/bin/\n*.log\n' >.gitignore; echo 0 >version; : >behaviour
		for name in same dir/file gone/file becomes-dir; do echo "$name" >$name; done; ln -s same link
		git add .; git commit -qm first; git branch side; echo 1 >version; git commit -qam second`)
	switch transport {
	case "file":
		f.url = "file://" + f.url
	case "http":
		git, _ := exec.LookPath("git")
		backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}}
		f.url = f.serve(backend) + "/upstream"
	}
	f.sh(`git clone -q ` + cloneOptions + ` ` + f.url + ` clone; cd clone; sh -c "$BUILD" build bin; echo mine >untracked; echo mine >dir/ignored.log; echo mine >bin/own`)
	return f
}

func (f *fixture) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	f.t.Cleanup(server.Close)
	return server.URL
}

func (f *fixture) sh(script string) string {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// publish commits a new version upstream, after more changes.
func (f *fixture) publish(changes string) {
	f.t.Helper()
	f.sh("cd upstream\n" + changes + "\necho $(($(cat version) + 1)) >version; git add -A -f; git commit -qm \"version $(cat version)\"")
}

// everyKindOfChange adds, changes and deletes, and turns a file into a folder and back.
const everyKindOfChange = `mkdir -p new/deep; echo new >new/deep/file; echo changed >dir/file; chmod +x same; rm -r gone becomes-dir link
	echo file >gone; mkdir becomes-dir link; echo in >becomes-dir/file; echo in >link/file; ln -s same new-link`

func (f *fixture) update() (Result, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return newUpdater(f.root).Run(ctx)
}

// state is every file of the clone, .git included.
func (f *fixture) state() string {
	return f.sh(`cd ` + f.root + `; find . | sort; find . -type f -exec cksum {} + | sort`)
}

func (f *fixture) requireUpdate() {
	f.t.Helper()
	if result, err := f.update(); err != nil || len(result.Subjects) == 0 {
		f.t.Fatalf("got %+v, %v", result, err)
	}
	f.requireCurrent()
}

func (f *fixture) requireCurrent() {
	f.t.Helper()
	tip := f.sh(`cd upstream; git rev-parse HEAD; git rev-parse HEAD; cat version version`)
	if got := f.sh(`cd ` + f.root + `; git rev-parse HEAD @{upstream}; bin/agentsh; bin/agentsh-update`); got != tip {
		f.t.Errorf("the branch, its upstream and the binaries are\n%s\nwant\n%s", got, tip)
	}
	const want = "?? untracked\nmine\nmine\nmine\nagentsh\nagentsh-update\nown"
	got := f.sh(`cd ` + f.root + `; git fsck --no-dangling --no-progress; git log >/dev/null; git status --porcelain; cat untracked dir/ignored.log bin/own; ls -A bin
		find "$(git rev-parse --git-common-dir)" -name '*.lock' -o -name agentsh-update`)
	if got != want {
		f.t.Errorf("the clone has\n%s\nwant\n%s", got, want)
	}
}

func (f *fixture) requireRefusal(parts ...string) error {
	f.t.Helper()
	before := f.state()
	_, err := f.update()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			f.t.Errorf("got %v, want a refusal with %q", err, part)
		}
	}
	if after := f.state(); after != before {
		f.t.Errorf("the clone changed from\n%s\nto\n%s", before, after)
	}
	return err
}

// spawn is an updater in a process of its own, which dies at a step if that is not 0.
func (f *fixture) spawn(step int) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env, cmd.Stderr = append(os.Environ(), "UPDATE_ROOT="+f.root, "UPDATE_STEPS="+strconv.Itoa(step)), os.Stderr
	return cmd
}
