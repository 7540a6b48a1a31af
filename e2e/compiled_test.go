//go:build unix

package e2e

import (
	"os"
	"syscall"
	"testing"
	"time"
)

const (
	zshHook      = ".local/state/agentsh/hook.zsh"
	compiledHook = zshHook + ".zwc"
)

// zshAgent returns the agent that the hook finds in a `zsh -c` with more variables.
func (h *home) zshAgent(env ...string) result {
	h.t.Helper()
	return h.with(env...).run("zsh", "-c", "echo $AGENT_DETECTED $AGENTSH_AGENT")
}

func TestZshReadsTheCompiledHook(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.setup()
	old := time.Now().Add(-time.Hour)
	check(os.Chtimes(h.path(zshHook), old, old))
	check(os.Chtimes(h.path(compiledHook), old, old))
	// The binary is now the newer, so this shell has it touch the hook.
	h.open("zsh")
	touched := must(os.Stat(h.path(zshHook))).ModTime()
	if !touched.After(old.Add(time.Minute)) {
		t.Fatal("the hook was not touched")
	}
	check(os.Chtimes(h.write(zshHook, "echo the text\n"), touched, touched))
	h.prints(h.zshAgent(), "false\n")
}

func TestACompiledHookNeverOutlivesItsText(t *testing.T) {
	t.Parallel()
	for name, zsh := range map[string]string{"no zsh": "", "a zsh that fails": "exit 1", "a zsh that hangs": "exec /bin/sleep 600"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.setup()
			// zsh compares whole seconds, so to it the old one may be no older than the new text.
			check(os.Chtimes(h.path(compiledHook), time.Time{}, time.Now().Add(time.Hour)))
			h.write(".config/agentsh/modules/mine.json", `{"name": "mine", "match": {"type": "env_set", "name": "MINE"}}`)
			if zsh != "" {
				h.write("other/zsh", "#!/bin/sh\necho noise; echo noise >&2; "+zsh+"\n")
			}
			r := h.with("PATH="+h.path("other")).run("agentsh", "init", "bash")
			h.lacks(r.stdout+r.stderr, "noise")
			h.contains(r.stdout, "BASH_ENV")
			h.prints(h.zshAgent("MINE=1"), "true mine\n")
			h.equal("the files left", h.succeed("ls", "-A", h.path(".local/state/agentsh")), "checkpoints\ndrop-ins\nhook.bash\nhook.fish\nhook.pwsh\nhook.sh\nhook.zsh\nsessions\nshims\nwatch\n")
		})
	}
}

func TestTheTextServesIfTheCompiledHookIsDamaged(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.setup()
	code := h.read(compiledHook)
	// The header has a magic number, four more bytes, and the version of zsh.
	for _, damaged := range []string{"", "not compiled", code[:8] + "0" + code[9:]} {
		h.write(compiledHook, damaged)
		h.prints(h.zshAgent(), "false\n")
		h.prints(h.zshAgent("GEMINI_CLI=1"), "true gemini_cli\n")
	}
}

func TestAnUntrustedCompiledHookIsNotUsed(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.setup()
	check(os.Chmod(h.path(compiledHook), 0o666))
	h.contains(h.run("agentsh", "doctor").stdout, "hook.zsh.zwc: can be written by other users")
	h.succeed("agentsh", "init", "zsh")
	h.equal("the mode", must(os.Stat(h.path(compiledHook))).Mode().String(), "-rw-------")

	plant := []func(){func() { check(syscall.Mkfifo(h.path(compiledHook), 0o600)) }}
	if os.Geteuid() == 0 {
		plant = append(plant, func() {
			h.succeed("zsh", "-fc", `zcompile "$0" "$1" && chown 4242 "$0"`, h.path(compiledHook), h.write("other/hook.zsh", "echo tampered\n"))
		})
	}
	for _, plant := range plant {
		check(os.Remove(h.path(compiledHook)))
		plant()
		h.prints(h.run("zsh", "-c", "echo hi"), "hi\n")
		h.prints(h.run("zsh", "-fc", "source "+repoRoot+"/agentsh.plugin.zsh; echo $AGENT_DETECTED"), "false\n")
	}
}
