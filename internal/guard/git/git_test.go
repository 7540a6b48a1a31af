//go:build unix

package git

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

const repository = "git init -q work; cd work; echo 1 | tee a b >/dev/null; echo .env >.gitignore; git add .; git commit -qm first\n"

func effectIn(h *scratch.Home, line string) effect.Effect {
	return EffectOf(cmdline.Command{Dir: h.Path("work"), Argv: strings.Fields(line)}, h.Env, false)
}

func TestWhatIsNotUnderstoodAsksForACheckpointAndIsNeverRefused(t *testing.T) {
	h := scratch.New(t, repository+"echo 2 | tee a new .env >/dev/null")
	for _, line := range []string{
		"git frobnicate", "git read-tree --reset -u HEAD", "git checkout --frobnicate b", "git reset --merge",
		"git stash", "git pull", "git submodule foreach true",
	} {
		if e := effectIn(h, line); !slices.Contains(e.Unforeseen, h.Path("work")) || e.Harm != nil {
			t.Errorf("%s: got %+v", line, e)
		}
	}
}

func TestAnOutputFileIsKeptWhereverItLies(t *testing.T) {
	h := scratch.New(t, repository+"echo mine >../out")
	for _, line := range []string{"git diff --output=../out", "git log -p --output ../out", "git archive -o ../out @"} {
		if e := effectIn(h, line); len(e.Files) != 1 || e.Files[0].Path != h.Path("out") {
			t.Errorf("%s: got %+v", line, e)
		}
	}
}

func TestACleanResetAsksGitAtMostThreeQuestions(t *testing.T) {
	h := scratch.New(t, repository)
	h.Write("bin/git", "#!/bin/sh\necho \"$*\" >>~/calls; exec "+strings.TrimSpace(h.Sh("command -v git"))+" \"$@\"\n")
	t.Setenv("PATH", h.Path("bin"))
	e := effectIn(h, "git reset --hard")
	if calls := h.Read("calls"); !e.IsEmpty() || e.Harm != nil || calls == scratch.Absent || strings.Count(calls, "\n") > 3 {
		t.Errorf("got %+v after\n%s", e, calls)
	}
}

func TestAPushMayDropOnlyTheUsersOwnCommits(t *testing.T) {
	const (
		pushed    = repository + "git init -q --bare ../remote; git remote add origin ../remote; git commit -qm mine --allow-empty; git push -qu origin main\n"
		amended   = "git commit -q --amend -m again --allow-empty\n"
		elsewhere = "git clone -q ../remote ../other; git -C ../other -c user.email=%s commit -qm more --allow-empty; git -C ../other push -q; git fetch -q\n"
		mirror    = "git config remote.origin.mirror true\n"
	)
	byColleague, onOtherMachine := fmt.Sprintf(elsewhere, "other@example.invalid"), fmt.Sprintf(elsewhere, "test@example.invalid")
	for _, c := range []struct {
		state, line string
		refused     bool
	}{
		{amended, "git push --force-with-lease", false},
		{amended, "git push --force", true},
		{byColleague + amended, "git push --force-with-lease", true},
		{byColleague + "git merge -q; git reset -q --hard HEAD~\n", "git push --force-with-lease", true},
		{onOtherMachine + amended, "git push --force-with-lease", true},
		{amended + mirror, "git push origin", false},
		{byColleague + amended + mirror, "git push origin", true},
	} {
		scratch.Equal(t, c.state+c.line, effectIn(scratch.New(t, pushed+c.state), c.line).Harm != nil, c.refused)
	}
}
