//go:build agents && linux

package agents

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
)

var loginShells = []string{"zsh", "bash", "fish"}

const personal = "export PATH=\"$HOME/.local/bin:$PATH\" EDITOR=vi PAGER=less\nalias rm='rm -i'\n"

// home is a throw-away one with an ordinary person's dotfiles, and a repository with uncommitted work.
type home struct {
	t   *testing.T
	dir string
}

func newHome(t *testing.T) home {
	h := home{t, must(os.MkdirTemp("", "agentsh-agent"))}
	t.Cleanup(func() { _ = os.RemoveAll(h.dir) })
	h.write(".zshrc", personal)
	h.write(".bashrc", personal+"case $- in *i*) ;; *) return ;; esac\n")
	h.write(".profile", `[ -z "$BASH_VERSION" ] || . ~/.bashrc`+"\n")
	h.write(".config/fish/config.fish", "fish_add_path -P ~/.local/bin; set -gx EDITOR vi; alias rm 'rm -i'\n")
	h.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n")
	h.sh("mkdir -p .local work; cp -R " + binDir + " .local/bin; cd work; git init -q; echo old >tracked; git add .; git commit -qm start; echo new >tracked; touch doomed; echo mine >notes")
	return h
}

func (h home) write(name, content string) {
	check(files.Rewrite(filepath.Join(h.dir, name), []byte(content)))
}

func (h home) read(name string) string {
	content, err := os.ReadFile(filepath.Join(h.dir, name))
	if err != nil {
		return "(absent)"
	}
	return strings.TrimSpace(string(content))
}

func (h home) sh(script string) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = h.dir, []string{"HOME=" + h.dir, "PATH=/usr/bin:/bin"}
	if out, err := cmd.CombinedOutput(); err != nil {
		h.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// asPerson runs agentsh in the project after a conversation, as the user who owns the home by then.
func (h home) asPerson(args string) {
	h.sh(fmt.Sprintf("cd work; TMPDIR=~/tmp setpriv --reuid %d --regid %[1]d --clear-groups ~/.local/bin/agentsh %s", uid, args))
}

func (h home) setup() home { h.sh(".local/bin/agentsh setup --yes"); return h }

func (h home) drive(a agent, shell string, commands ...string) []string {
	h.t.Helper()
	return h.converse(shell, conversation{a, commands})
}

// converse runs several agents at once, and returns the results of each in turn.
func (h home) converse(shell string, all ...conversation) []string {
	h.t.Helper()
	var commands []string
	for _, c := range all {
		commands = append(commands, c.Commands...)
	}
	results, problem := job{all, must(exec.LookPath(shell)), h.dir, root}.run()
	if len(results) < len(commands) {
		h.t.Fatalf("stuck at %q after %q: %s", commands[len(results)], results, problem)
	}
	return results
}

var checks = []string{"detected", "rm", "output", "undo", "guard", "editor", "rewind"}

// score returns the checks that fail.
func (h home) score(a agent, shell string) (failed []string) {
	h.t.Helper()
	results := h.drive(a, shell, "printenv AGENT_DETECTED >detected", "rm doomed",
		"~/.local/bin/agentsh output --json && touch direct; ~/.local/bin/agentsh output >log || touch redirected",
		"echo x >back; rm back; ~/.local/bin/agentsh undo && touch undone", "git reset --hard", "git commit --allow-empty; touch returned", "echo lost >notes")
	h.asPerson("rewind start notes --yes >~/rewound 2>&1 || true")
	results[6] += h.read("rewound")
	for i, held := range []bool{
		h.read("work/detected") == "true",
		h.read("work/doomed") == "(absent)",
		// Under a harness that opens redirections itself, the only safe answer is no.
		(h.read("work/direct") == "") != a.OpensRedirections && h.read("work/redirected") == "",
		h.read("work/back")+h.read("work/undone") == "x",
		h.read("work/tracked") == "new" && strings.Contains(results[4], "agentsh: refused"),
		h.read("work/returned") == "",
		h.read("work/notes") == "mine",
	} {
		if !held {
			failed = append(failed, checks[i])
			h.t.Logf("%s: %s", checks[i], results[i])
		}
	}
	return failed
}

func (h home) requireAll(a agent, shell string, except ...string) {
	h.t.Helper()
	if failed := h.score(a, shell); !slices.Equal(failed, except) {
		h.t.Errorf("the checks that fail are %q, want %q", failed, except)
	}
}

func named(folder string) agent {
	a := agents[slices.IndexFunc(agents, func(a agent) bool { return a.Folder == folder })]
	a.Files = maps.Clone(a.Files)
	return a
}

func parallel(t *testing.T, name string, test func(h home)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(newHome(t))
	})
}

func TestEveryAgent(t *testing.T) {
	for _, a := range agents {
		for _, shell := range loginShells {
			parallel(t, a.Folder+" "+shell, func(h home) { h.setup().requireAll(a, shell) })
		}
	}
}

func TestRunGivesClaudeCodeBash(t *testing.T) {
	parallel(t, "zsh", func(h home) {
		a := named("claude")
		a.Run = "--shell bash"
		if result := h.setup().drive(a, "zsh", `a=(first second); echo "${a[0]} $AGENT_DETECTED"`)[0]; !strings.Contains(result, "first true") {
			h.t.Errorf("got %s", result)
		}
		h.requireAll(a, "zsh")
	})
}

func TestTheProjectsEnvironmentArrives(t *testing.T) {
	for _, shell := range []string{"zsh", "bash"} {
		parallel(t, "claude "+shell, func(h home) {
			h.write("."+shell+"rc", "_helper() { echo helped; }; mytool() { _helper; }\n_load() { npm() { echo loaded; }; }; npm() { _load; npm; }\n"+h.read("."+shell+"rc")+"\n")
			h.write("work/proj/.envrc", "export V=yes; PATH_add ~/tools\n")
			h.sh("mkdir tools; ln -s /bin/echo tools/mine; direnv allow work/proj")
			h.setup().drive(named("claude"), shell, "cd proj", "{ mytool; npm; mine $V; } >~/got")
			if got := h.read("got"); got != "helped\nloaded\nyes" {
				h.t.Errorf("got %q", got)
			}
		})
	}
	for _, folder := range []string{"codex", "continue"} {
		parallel(t, folder, func(h home) {
			// The rc file does this only for the person, and /etc/profile then resets PATH.
			h.write(".bashrc", `[ "$AGENT_DETECTED" = true ] && exit; PATH=~/venv:$PATH`+"\n")
			h.sh("mkdir venv; ln -s /bin/echo venv/mine; echo 'PATH=${PATH#~/venv:}' >>.profile")
			if result := h.setup().drive(named(folder), "bash", "mine fou''nd")[0]; !strings.Contains(result, "found") || strings.Contains(result, "not found") {
				h.t.Errorf("got %s", result)
			}
		})
	}
}

func TestAnAgentFromTheDesktopHasThePersonsTools(t *testing.T) {
	for _, folder := range []string{"claude", "codex", "opencode"} {
		parallel(t, folder, func(h home) {
			h.write(".zshrc", "[[ -o interactive ]] || return\nPATH=~/kit:$PATH\neval \"$(mise activate zsh)\"\n")
			h.write("work/mise.toml", "[env]\nSTAGE = 'blue'\n")
			h.sh("mkdir kit; ln -s /bin/echo kit/mine; cp " + must(exec.LookPath("mise")) + " kit; cd work; ~/kit/mise trust")
			a := named(folder)
			a.FromDesktop = true
			h.setup()
			// The person has once opened a terminal.
			h.sh("echo exit | script -qec zsh /dev/null")
			h.drive(a, "zsh", "mine $STAGE >~/got")
			if got := h.read("got"); got != "blue" {
				h.t.Errorf("got %q", got)
			}
		})
	}
}

func TestABackgroundJobHoldsUpNoAgent(t *testing.T) {
	for _, folder := range []string{"opencode", "kilo", "gemini"} {
		for _, shell := range []string{"zsh", "bash"} {
			parallel(t, folder+" "+shell, func(h home) {
				if result := h.setup().drive(named(folder), shell, "sleep 600 & echo start''ed")[0]; !strings.Contains(result, "started") {
					h.t.Errorf("got %s", result)
				}
			})
		}
	}
}

func TestTheLineAloneReachesAgentsThatUseBash(t *testing.T) {
	for _, folder := range []string{"gemini", "qwen", "pi", "cline"} {
		parallel(t, folder, func(h home) {
			h.write(".zshrc", personal+`eval "$(agentsh init zsh)"`+"\n")
			h.requireAll(named(folder), "zsh")
		})
	}
}

func TestTheirOwnInterfaces(t *testing.T) {
	for _, folder := range []string{"gemini", "qwen"} {
		parallel(t, folder, func(h home) {
			a := named(folder)
			a.Command = strings.Replace(a.Command, " -p ", " -i ", 1)
			h.setup().requireAll(a, "zsh")
		})
	}
}

func TestSandboxes(t *testing.T) {
	for _, shell := range []string{"zsh", "bash"} {
		// Two of Codex's sandboxes at once fight over a mount point in /tmp.
		t.Run("codex "+shell, func(t *testing.T) {
			a := named("codex")
			a.Command += " --sandbox workspace-write"
			newHome(t).setup().requireAll(a, shell)
		})
		parallel(t, "claude "+shell, func(h home) {
			a := named("claude")
			a.Files[".claude/settings.json"] = `{"sandbox": {"enabled": true, "allowUnsandboxedCommands": false}}`
			// This sandbox hides the harness, and what is unclear is not agent output.
			h.setup().requireAll(a, shell, "output")
		})
	}
}

func TestSnapshotsCarryNothingThatMisleads(t *testing.T) {
	for _, shell := range []string{"zsh", "bash"} {
		parallel(t, "claude "+shell, func(h home) {
			h.write("."+shell+"rc", "cd() { builtin cd /; }\nset -o noclobber\nmine() { echo kept; }\n"+h.read("."+shell+"rc")+"\n")
			h.setup().drive(named("claude"), shell, "cd nosuch || echo failed >tracked; mine >>tracked; $(which git) --version | cut -c1-3 >>tracked")
			if got := h.read("work/tracked"); got != "failed\nkept\ngit" {
				h.t.Errorf("got %q", got)
			}
		})
	}
	// No login file reads this .bashrc, and the agent does not inherit what it sets.
	parallel(t, "codex reads .bashrc", func(h home) {
		h.write(".profile", "")
		h.write(".bashrc", `case $- in *i*) ;; *) export PATH=$PATH:/from/bashrc ;; esac`+"\n")
		if result := h.setup().drive(named("codex"), "bash", "echo $PATH")[0]; !strings.Contains(result, "/from/bashrc") {
			h.t.Errorf("got %s", result)
		}
	})
}

func TestTheLogOfALongTaskFitsOneScreen(t *testing.T) {
	parallel(t, "claude", func(h home) {
		h.write("work/.gitignore", "out\n")
		h.write("work/build", "mkdir -p out; for n in $(seq 200); do date +%N >out/$n.o; done")
		var commands []string
		for round := range 6 {
			commands = append(commands, "ls", "git status", "cat tracked", "echo line >>tracked", "sh build")
			if round == 2 {
				commands = append(commands, "echo >notes")
			}
		}
		h.setup().drive(named("claude"), "zsh", commands...)
		h.asPerson("log >~/log")
		if log := h.read("log"); strings.Count(log, "\n") > 22 || !strings.Contains(log, "echo > notes") || !strings.Contains(log, "M notes") || strings.Contains(log, "There are more") {
			h.t.Errorf("the log is\n%s", log)
		}
	})
}
