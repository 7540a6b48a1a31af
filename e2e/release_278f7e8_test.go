//go:build unix

package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// secondRelease fills the home with what release 278f7e8 left there, and with the
// current binary in that release's place. It returns the home as an agent has it.
func (h *home) secondRelease() *home {
	// The fixture's packs build on this very commit.
	h.with("GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z").repository()
	fill := strings.NewReplacer(
		"@HOME@", h.dir, "@HOME_TAIL@", h.dir[1:], "@BINARY@", binDir+"/agentsh", "@FAKE@", h.path("fake"),
		"@UID@", itoa(os.Geteuid()), "@NOW@", fmt.Sprintf("%016x", time.Now().Add(-time.Hour).UnixNano())[:7],
	)
	for _, file := range must(txtar.ParseFile("testdata/278f7e8.txtar")).Files {
		h.thaw(fill.Replace(file.Name), fill.Replace(string(file.Data)))
	}
	h.write("work/data/a", "precious")
	return h.standIns("tool", "queue", "docker").with(asAgent)
}

// thaw writes one file of the fixture.
func (h *home) thaw(name, content string) {
	link, target, isLink := strings.Cut(name, " -> ")
	plain, isEncoded := strings.CutSuffix(name, " (base64)")
	switch {
	case isLink:
		check(os.MkdirAll(filepath.Dir(h.path(link)), 0o755))
		check(os.Symlink(target, h.path(link)))
	case isEncoded:
		h.write(plain, string(must(base64.StdEncoding.DecodeString(content))))
	case strings.HasSuffix(name, "/"):
		check(os.MkdirAll(h.path(name), 0o755))
	default:
		h.write(name, content)
	}
}

// frozenRules are commands that the fixture's files refuse, with the reasons.
var frozenRules = map[string]string{
	"touch denied":            "the user's rule",
	"tool deploy":             "Deploy by merging",
	"queue topic a purge":     "drops messages",
	"queue -c 'drop table a'": "the pack mine",
	"rm data/a":               "`protect`",
	"git reset --hard":        "in no commit",
}

func TestTheSecondReleasesHooksAndRulesAreServed(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		agent := h.secondRelease().with("BASH_ENV=" + h.path(bashHook))
		// The first start goes through the released hook, and replaces it.
		h.contains(agent.run(shell, "-c", "docker volume prune").stderr, "the pack docker")
		p := agent.open(shell)
		p.until("frozen> ")
		for command, reason := range frozenRules {
			h.contains(p.enter(command), "agentsh: refused", reason)
		}
		h.equal("an allowed command", p.ask("queue topic a purge --local"), "ran")
		h.equal("a person's verdict", h.open(shell).ask("echo $AGENT_DETECTED"), "false")
		h.succeed("agentsh", "setup", "--yes")
		h.succeed("agentsh", "setup", "--remove", "--yes")
		h.equal("the files after removal", h.read(".bashrc")+h.read(".profile"), "alias rm='rm -i'\n"+absent)
	})
}

func TestAShellOfTheSecondReleaseGoesOn(t *testing.T) {
	forEach(t, allShells, func(h *home, shell string) {
		agent, blocks := h.secondRelease(), h.read(rcFiles[shell])
		if shell == "bash" && h.bashIsOld() {
			return // that release's script crashed it, so no such shell can be running
		}
		h.rc(shell, pick(shell, "alias rm='rm -i'", "alias rm 'rm -i'"), "source ~/agent."+shell)
		for _, name := range []string{".zshenv", ".config/fish/conf.d/00-agentsh.fish"} {
			check(os.Remove(h.path(name)))
		}
		p := agent.open(shell)
		p.until("frozen> ")
		h.write(rcFiles[shell], blocks)
		for _, line := range []string{"cd .", "source ~/" + rcFiles[shell]} {
			h.lacks(p.enter(line), "not found", "Unknown command")
			for command, reason := range frozenRules {
				h.contains(p.enter(command), "agentsh: refused", reason)
			}
			p.enter("cat >f <tracked; rm f; agentsh undo")
			h.equal("a file that was deleted", h.read("work/f"), "new\n")
		}
		p.enter("agentsh off")
		h.equal("the variables after off", p.ask(`echo "$AGENT_DETECTED [$GIT_EDITOR$npm_config_yes]"`), "false []")
		h.contains(p.ask("type rm"), "rm -i")
	})
}

func TestTheSecondReleasesStoreOpensWhole(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.secondRelease()
	h.succeed("git", "checkout", "tracked")
	var listed []string
	for _, e := range h.log() {
		listed = append(listed, e.Command+" "+e.Outcome)
		if e.Outcome == "kept" {
			h.succeed("agentsh", "undo", e.ID)
		} else {
			h.contains(h.succeed("agentsh", "allow", "--yes", e.ID), "git reset", "tracked")
		}
	}
	h.equal("the log", strings.Join(listed, ", "), "git stash kept, git branch kept, git checkout kept, rm kept, git reset refused")
	const show = "git show stash:tracked side:side.txt :tracked; cat tracked drafts/link; ./drafts/run && ls -d drafts/empty"
	h.prints(h.run("sh", "-ec", show), "stashed\nbranch\nstaged\nedited\nplan\ndrafts/empty\n")
}
