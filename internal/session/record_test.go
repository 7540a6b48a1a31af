//go:build unix

package session

import (
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/scratch"
)

func TestALineRecordsTheProjectsThatItMayChange(t *testing.T) {
	h := scratch.New(t, "mkdir -p .git here/sub other/.git other/src Downloads/app .ssh .config/gh .config/nvim/.git").Adopt()
	s := Load()
	for line, want := range map[string]string{
		"ls": "here", "cd ../other/src && make": "here other", "cd ../other && ls && git status": "here", "cd ../other; ls >list": "here other",
		"cd sub && make": "here", "cd ~ && make": "here", "cd / && make": "here", "cd /tmp && make": "here", "cd /etc/apt && make": "here",
		"cd ~/Downloads && make": "here", "cd ~/Downloads/app && make": "here Downloads/app", "cd ~/.ssh && make": "here",
		"cd ~/.config/gh && make": "here", "cd ~/.config/nvim && make": "here .config/nvim", "bash -c 'cd ../other; make'": "here other",
	} {
		_, folders := s.reach(line, h.Path("here"))
		scratch.Equal(t, line, h.Names(s.projectsOf(folders)), want)
	}
}

func TestASummaryHoldsNoSecret(t *testing.T) {
	h := scratch.New(t, "mkdir p; touch p/README p/run").Adopt()
	t.Setenv("TOKEN", "hunter")
	for line, want := range map[string]string{
		"KEY=hunter git push https://me:hunter@host/x -o hunter": "git push",
		"cat >README <<E\nhunter\nE":                             "cat > README",
		"echo hunter $TOKEN | sed -e hunter README":              "echo; sed README",
		"export A=hunter; hunter --hunter; $A; ./run hunter":     "…; run",
		"env A=hunter timeout 9 sh -c 'rm -f README /etc/hosts'": "rm README",
		"source ~/snapshot && eval 'ls' && pwd -P >| /tmp/cwd":   "ls",
	} {
		commands, _ := Load().reach(line, h.Path("p"))
		scratch.Equal(t, line, cmdline.Summary(commands, isProgram, func(dir, word string) string { return pathIn(h.Path("p"), dir, word) }), want)
	}
}
