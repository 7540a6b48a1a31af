//go:build unix

package gitcmd

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string]string{
		"status -s": "[] [status -s]", "-C a -c b=c --no-pager log": "[-C a -c b=c --no-pager] [log]", "--version": "[] []", "reset --help": "[] []", "-C": "[] []",
	} {
		scratch.Equal(t, line, fmt.Sprint(Split(strings.Fields(line))), want)
	}
}

func TestAWarningIsNoAnswerAndEachQuestionIsAskedOnce(t *testing.T) {
	h := scratch.New(t, "")
	h.Write("bin/git", "#!/bin/sh\necho >>~/calls; echo 'git: warning: confstr() failed' >&2\ncase $* in *bad) echo 'fatal: no' >&2; exit 128;; *no) exit 1;; esac\necho yes\n")
	t.Setenv("PATH", h.Path("bin"))
	git := &Git{Dir: h.Dir, Env: h.Env}
	scratch.Equal(t, "the answers", git.Line("good")+git.Line("good"), "yesyes")
	scratch.Equal(t, "the calls", h.Read("calls"), "\n")
	var failure *Error
	if _, err := git.Ask("bad"); !errors.As(err, &failure) || *failure != (Error{Reason: "fatal: no"}) {
		t.Errorf("got %v", err)
	}
	if _, err := git.Ask("no"); !errors.As(err, &failure) || !failure.IsNo {
		t.Errorf("got %v", err)
	}
}
