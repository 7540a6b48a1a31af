//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const bothVerdicts = `echo $AGENT_DETECTED`

func (h *home) startsSilently(shell string) {
	h.t.Helper()
	h.prints(h.script(shell, bothVerdicts), "false\n")
	h.prints(h.with("CLAUDECODE=1").script(shell, bothVerdicts), "true\n")
}

func TestABadFileIsSkippedAndNamedOnce(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.configure("\npromt = '> '\n")
		h.write(".config/agentsh/modules/bad.json", "{\n\"name\": \"bad\",\n}")
		h.write(".config/agentsh/modules/good.json", `{"name": "good", "match": {"type": "env_set", "name": "GOOD"}}`)
		h.startsSilently(shell)
		h.rc(shell, initLine(shell), initLine(shell))
		p := h.with("GOOD=1").open(shell)
		h.equal("the agent", p.ask("echo $AGENTSH_AGENT"), "good")
		for _, message := range []string{`config.toml:2: unknown key "promt"; did you mean "prompt"?`, "bad.json:3: invalid character '}'"} {
			if strings.Count(p.Output(), message) != 1 {
				h.t.Errorf("%q is not shown once:\n%s", message, p.Output())
			}
		}
	})
}

// unprivileged makes a command run as a user for whom permissions count.
func unprivileged() *syscall.SysProcAttr {
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 4242, Gid: 4242}}
}

func TestAShellStartsWithoutAUsableHome(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		h.succeed("chmod", "-R", "a+rX,a-w", h.dir)
		h.t.Cleanup(func() { h.run("chmod", "-R", "u+w", h.dir) })
		// fish itself complains about such a home, so only agentsh goes without one.
		for _, prefix := range []string{"env", "env -u HOME", "env HOME=", "env HOME=/nonexistent"} {
			for marker, want := range map[string]string{"X=1": "false", asAgent: "true"} {
				line := strings.Replace(initLine(shell), "agentsh", prefix+" agentsh", 1)
				cmd := h.with(marker).command(shell, "-c", line+`; echo "$AGENT_DETECTED$BASH_ENV"`)
				cmd.SysProcAttr = unprivileged()
				r := h.exec(cmd)
				h.equal("the verdict with "+prefix, r.stdout, want+"\n")
				h.lacks(r.stderr, "agentsh:", "__agentsh")
			}
		}
	})
}

func TestNoKindOfFileHangsAShell(t *testing.T) {
	kinds := map[string]func(string) error{
		"a FIFO":          func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"a directory":     func(path string) error { return os.Mkdir(path, 0o700) },
		"a dangling link": func(path string) error { return os.Symlink("nowhere", path) },
		"/dev/zero":       func(path string) error { return os.Symlink("/dev/zero", path) },
	}
	paths := []string{
		".config/agentsh/config.toml", ".config/agentsh/modules/a.json", ".config/agentsh/agents/a.sh", ".config/agentsh/agents/a.fish",
		".local/state/agentsh/hook.bash", ".local/state/agentsh/hook.zsh", ".local/state/agentsh/hook.fish",
		".local/state/agentsh/update-attempt", ".local/state/agentsh/update-outcome", "tmp/.vscode_agent_" + itoa(os.Getpid()),
	}
	for kind, create := range kinds {
		t.Run(kind, func(t *testing.T) {
			forEach(t, allShells, func(h *home, shell string) {
				h.setup()
				for _, path := range paths {
					_ = os.Remove(h.path(path))
					check(os.MkdirAll(filepath.Dir(h.path(path)), 0o700))
					check(create(h.path(path)))
				}
				h.equal("a shell with the blocks", h.open(shell).ask("echo started"), "started")
				h.prints(h.script(shell, bothVerdicts), "false\n")
				// The file may hold rules, so the agent is told.
				r := h.with(asAgent).script(shell, bothVerdicts)
				h.contains(r.stdout+r.stderr, "true\nagentsh: ", "config.toml: is a")
				h.rc(shell, initLine(shell))
				h.equal("the verdict", h.with("AGENT_TD_AUTO_UPDATE=true", "AGENT_TD_AUTO_UPDATE_ON_START=true").open(shell).ask(bothVerdicts), "false")
				if r := h.run("agentsh", "detect"); r.code != 2 || !strings.Contains(r.stderr, "config.toml: is a") {
					h.t.Errorf("detect gave %+v", r)
				}
			})
		})
	}
}

func TestOddOptionsAndAliases(t *testing.T) {
	const aliases = `alias export='echo BAD' local='echo BAD' '['='echo BAD' unset='echo BAD' return='echo BAD' eval='echo BAD' command='echo BAD' true='echo BAD'`
	oddities := map[string][]string{
		"zsh": {
			"set -eu", "setopt ksh_arrays", "setopt sh_word_split", "setopt warn_create_global", "bindkey -v", "IFS=:e", aliases,
			"setopt rc_quotes rc_expand_param extended_glob no_unset", "set -a", "emulate sh", "alias -g name=BAD word=BAD yes=BAD G='| BAD'", "readonly EDITOR",
		},
		"bash": {"set -euo pipefail", "set -o posix", "set -o vi", "IFS=:e", aliases, "shopt -s extglob nocasematch nullglob", "set -a", "readonly EDITOR"},
		"fish": {"fish_vi_key_bindings", "set -g IFS ''", "set -U EDITOR vi"},
	}
	for shell, list := range oddities {
		for _, oddity := range list {
			t.Run(shell+" "+oddity, func(t *testing.T) {
				t.Parallel()
				h := newHome(t)
				h.repository()
				line := pick(shell, `\builtin `, "") + initLine(shell)
				ways := []string{"the line, twice", "the plugin", "the blocks", "a hook that is not compiled"}
				if shell != "zsh" {
					ways = []string{"the line, twice", "the blocks"}
				}
				for _, way := range ways {
					switch way {
					case "the line, twice":
						h.rc(shell, oddity, line, line)
					case "the plugin":
						h.rc(shell, oddity, `\builtin source `+repoRoot+"/agentsh.plugin.zsh")
					case "the blocks":
						h.rc(shell, oddity)
						h.setup()
						// The second time, the top block too meets the oddity.
						h.write(rcFiles[shell], strings.Repeat(h.read(rcFiles[shell]), 2))
					default:
						check(os.Remove(h.path(compiledHook)))
					}
					person := h.open(shell)
					h.equal("a person's verdict with "+way, person.ask("printenv AGENT_DETECTED"), "false")
					agent := h.with(asAgent).open(shell)
					h.equal("the guard with "+way, agent.ask("git reset --hard 2>/dev/null || cat tracked"), "new")
					h.equal("an allowed command", agent.ask("mkdir d && rm -r d && git status --short | cat"), " M tracked")
					h.equal("a child's functions", agent.ask("sh -c 'env | grep -c BASH_FUNC_ || :'"), "0")
					agent.requirePlain(shell)
					agent.enter("agentsh off")
					h.equal("the verdict after off", agent.ask("printenv AGENT_DETECTED"), "false")
					for _, p := range []*pane{person, agent} {
						h.lacks(p.Output(), "BAD", "__agentsh", "not found", "unbound", "not set", "eval", "rror", "read-only", "readonly")
					}
				}
			})
		}
	}
}

func TestTheScriptKeepsTheStatus(t *testing.T) {
	forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
		for _, marker := range []string{"X=1", asAgent} {
			h.prints(h.with(marker).run(shell, "-c", `script=$(agentsh init `+shell+`); (exit 7); eval "$script"; echo $?`), "7\n")
		}
	})
}

func TestFunctionsWorkFromASnapshot(t *testing.T) {
	forEach(t, []string{"zsh", "bash"}, func(h *home, shell string) {
		h.repository()
		h.write("snapshot", h.with(asAgent).script(shell, "typeset -f").stdout)
		h.write("snapshot", h.read("snapshot")+"export PATH="+toolDir+":/usr/bin:/bin\n")
		h.setup()
		// Claude Code replays the functions, and then sets its own PATH.
		r := h.reached().with("CLAUDECODE=1").run(shell, "-c", `set -u; source ~/snapshot && eval 'alias ll=ls; git status --short; timeout 60 git reset --hard; echo $?'`)
		h.equal("the output", r.stdout, " M tracked\n77\n")
		h.equal("the first complaint", strings.Split(r.stderr, ":")[0], "agentsh")
	})
}
