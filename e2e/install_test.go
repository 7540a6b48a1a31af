//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

// upstream makes a repository of this one's files, and returns its URL.
func (h *home) upstream() string {
	h.t.Helper()
	dir := h.copyOfSource("upstream.git")
	h.succeed("sh", "-c", `cd "$0" && git init -q && git add -A && git commit -qm first`, dir)
	return "file://" + dir
}

// doesTheMainJob checks an installation in all three shells.
func (h *home) doesTheMainJob() {
	h.t.Helper()
	h.repository()
	for _, shell := range allShells {
		agent := h.with("COPILOT_AGENT=1").open(shell)
		agent.requirePlain(shell)
		h.equal("the guard in "+shell, agent.ask("git reset --hard || cat tracked"), "new")
		h.equal("a person's verdict in "+shell, h.open(shell).ask("echo $AGENT_DETECTED"), "false")
	}
}

func TestInstallFromAClone(t *testing.T) {
	t.Parallel()
	h := newHome(t).withGo()
	h.succeed("git", "clone", "-q", h.upstream(), h.path("my clone"))
	install := h.path("my clone/install.sh")

	h.contains(h.withoutAgentsh().with("PATH=/bin").run(install).stderr, "Go is needed")
	other := h.write(".local/bin/agentsh", "#!/bin/sh\ntouch ~/ran\n")
	if r := h.run(install, "--yes"); r.code != 1 || !strings.Contains(r.stderr, "another program") || h.read("ran") != absent {
		t.Errorf("with another agentsh there: %+v", r)
	}
	h.equal("the other program", h.read(".local/bin/agentsh"), "#!/bin/sh\ntouch ~/ran\n")
	check(os.Remove(other))

	h.contains(h.succeed(install), "not on your PATH", "When you are ready")
	h.equal(".zshrc without consent", h.read(".zshrc"), absent)
	for range 2 {
		h.contains(h.succeed(install, "--yes"), "Next: open a new terminal")
	}
	h.equal("what is recorded", h.succeed("sh", "-c", "ls ~/.local/state/agentsh | grep -E 'checkpoints|undo|watch' || :"), "")
	h.equal("the clone's status", h.succeed("git", "-C", h.path("my clone"), "status", "--porcelain"), "")
	h.withoutAgentsh().doesTheMainJob()
}

func TestInstallWithGo(t *testing.T) {
	t.Parallel()
	h := newHome(t).withGo()
	h.succeed("git", "config", "--global", "url."+h.upstream()+".insteadOf", "https://github.com/agentsh/agentsh")
	// The dependencies come from the real module cache, served as a proxy into one of the test's own.
	h.inRepository("go", "mod", "download")
	settings := strings.Split(h.inRepository("go", "env", "GOMODCACHE", "GOPROXY"), "\n")
	h.with("GOMODCACHE="+h.path("modules"), "GOPROXY=file://"+settings[0]+"/cache/download,"+settings[1], "GONOPROXY=github.com/agentsh", "GOSUMDB=off",
		"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0", "GOBIN="+h.path("go/bin"), "GIT_ALLOW_PROTOCOL=file",
	).succeed("go", "install", "github.com/agentsh/agentsh/cmd/...@main")
	check(os.RemoveAll(h.path("modules")))
	check(os.RemoveAll(h.path("upstream.git")))

	agentsh := h.path("go/bin/agentsh")
	h.contains(h.succeed(agentsh, "--version"), "agentsh v0.0.0-")
	h.contains(h.run(agentsh, "update").stderr, "run `go install")
	h.succeed(agentsh, "setup", "--yes")
	h.withoutAgentsh().doesTheMainJob()
}
