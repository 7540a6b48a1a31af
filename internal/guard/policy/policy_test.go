//go:build unix

package policy

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func policyOf(h *scratch.Home, deny ...string) *Policy {
	p := &Policy{Guard: config.Guard{Enabled: true}, Dirs: places.Locate(h.Lookup), Env: h.Env}
	for _, line := range deny {
		p.Deny = append(p.Deny, config.Rule{Words: strings.Fields(line)})
	}
	return p
}

func command(dir, line string) cmdline.Command {
	commands, _ := cmdline.Line{Text: line, Dir: dir}.Commands()
	return commands[0]
}

func TestARuleFindsItsWordsAmongOptions(t *testing.T) {
	p := policyOf(scratch.New(t, ""), "helm uninstall -n prod", "git gc")
	for line, want := range map[string]bool{
		"helm -n prod uninstall app": true, "helm uninstall app -nprod": true, "git -C x gc --prune": true,
		"helm uninstall -n test app": false, "helm uninstall -n prod --help": false, "git log gc": false,
	} {
		scratch.Equal(t, line, p.Denies(command("", line)) != nil, want)
	}
}

func TestAnAllowedCommandMustStartWordForWord(t *testing.T) {
	p := policyOf(scratch.New(t, ""))
	p.Allow = [][]string{{"git", "push", "--force", "scratch"}}
	for line, want := range map[string]bool{"git push --force scratch main": true, "git -C x push --force scratch": true, "git push --force origin scratch": false} {
		scratch.Equal(t, line, p.Allows(command("", line)), want)
	}
}

func TestACommittedProjectFileHoldsWhateverBecomesOfIt(t *testing.T) {
	const committed = `git init -q repo; cd repo; printf '[guard]\ndeny = ["make deploy"]\n' >.agentsh.toml; git add .; git commit -qm rules; `
	for change, holds := range map[string]bool{
		"rm .agentsh.toml": true, ": >.agentsh.toml": true, "echo oops >.agentsh.toml": true, "rm .agentsh.toml; mkdir .agentsh.toml": true,
		"git rm -q .agentsh.toml; git commit -qm gone": false,
	} {
		h := scratch.New(t, committed+change)
		scratch.Equal(t, "the rule after `"+change+"`", policyOf(h).Denies(command(h.Path("repo"), "make deploy")) != nil, holds)
	}
}

func TestThePacksBearOutTheirExamples(t *testing.T) {
	p, allowed := policyOf(scratch.New(t, "")), 0
	for _, name := range p.PackNames() {
		p.Packs = append(p.Packs, config.PackName{Name: name})
	}
	for _, name := range p.PackNames() {
		pack, err := p.Pack(name)
		if wrong := p.WrongExamples(pack); err != nil || wrong != nil {
			t.Errorf("%s: %v; wrong are %q", name, err, wrong)
		}
		// The same again as a shim sees it, with all packs on and only some lines parsed.
		for i, example := range slices.Concat(pack.Refused, pack.Allowed) {
			scratch.Equal(t, example, p.deniesLine(example), i < len(pack.Refused))
		}
		if programs := slices.Sorted(slices.Values(config.Guard{Enabled: true, Deny: pack.Rules}.Denied())); !slices.Equal(programs, p.PackPrograms(name)) {
			t.Errorf("the lines of %s give %q, and its rules %q", name, p.PackPrograms(name), programs)
		}
		allowed += len(pack.Allowed)
	}
	if allowed < 150 {
		t.Errorf("only %d everyday commands", allowed)
	}
}
