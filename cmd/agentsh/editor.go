package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/profile"
)

// edit is the editor of an agent's commands, under one of the helpers' names.
//
// git prefers its variables to its settings, so only they can keep the person's
// editor away. But that would also outrank `git -c core.editor=...` and
// `EDITOR=... git`. So this first looks for what the agent passed, in git's order.
func edit(helper string, args []string) error {
	if len(args) == 0 {
		return badInput(errors.New(helper + " stands in for an editor, and needs a file"))
	}
	file := args[len(args)-1]
	choices := []string{"VISUAL", "EDITOR"}
	switch helper {
	case profile.GitEditor:
		choices = append([]string{"core.editor"}, choices...)
	case profile.SequenceEditor:
		choices = append([]string{"sequence.editor", "GIT_EDITOR", "core.editor"}, choices...)
	}
	for _, choice := range choices {
		editor := passedEditor(choice)
		// Some harnesses export GIT_EDITOR=true themselves, which must not make a rebase do nothing.
		idle := helper == profile.SequenceEditor && choice == "GIT_EDITOR" && (editor == "true" || editor == ":") && rebaseIsIdle(file)
		if editor != "" && !idle {
			return runLine(editor, args, os.Environ())
		}
	}
	if s := loadAtStart(); helper == profile.Editor && s.OnPersonsTerminal() {
		return s.openForPerson(args, "vi", "VISUAL", "EDITOR")
	}
	switch {
	case helper == profile.SequenceEditor && rebaseHasPlan(file), helper == profile.GitEditor && gitHasMessage(file):
		return nil
	case helper == profile.SequenceEditor:
		return errors.New("git rebase -i asks for its steps to be edited, and nobody is at an editor; script them, as in: GIT_SEQUENCE_EDITOR='sed -i.bak 2s/pick/fixup/' git rebase -i HEAD~2")
	case strings.HasSuffix(file, "_EDITMSG"):
		return errors.New("git asks for a message, and nobody is at an editor; pass it with -m or -F FILE, or keep the present one with --no-edit")
	}
	return fmt.Errorf("the command asks for %s to be edited, and nobody is at an editor; pass the text by an option, or a script in EDITOR", names.Show(file))
}

// passedEditor returns the editor in a variable or one of git's settings, unless it is ours or the person's.
func passedEditor(choice string) string {
	editor := os.Getenv(choice)
	if strings.Contains(choice, ".") {
		var scope string
		if scope, editor, _ = strings.Cut(askGit("config", "--show-scope", "--get", choice), "\t"); scope != "command" && !profile.IsBatchEditor(editor) {
			return ""
		}
	}
	if profile.IsHelper(editor) {
		return ""
	}
	return editor
}

func askGit(args ...string) string {
	out, _ := exec.Command(guard.RealProgram("git"), args...).Output()
	return strings.TrimSuffix(string(out), "\n")
}

// gitHasMessage reports whether git only offers a message that it has written
// itself: for a merge, a revert, or a commit that a rebase goes on with.
func gitHasMessage(file string) bool {
	if name := filepath.Base(file); name != "COMMIT_EDITMSG" {
		return name == "MERGE_MSG"
	}
	if action := os.Getenv("GIT_REFLOG_ACTION"); strings.Contains(action, "rebase") || strings.HasPrefix(action, "pull") {
		return !strings.Contains(action, "(reword)")
	}
	return slices.ContainsFunc([]string{"MERGE_MSG", "SQUASH_MSG"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(file), name))
		return err == nil
	})
}

// rebaseHasPlan reports whether git's own list of steps is what was asked for.
func rebaseHasPlan(todo string) bool {
	text, _ := os.ReadFile(todo)
	for line := range strings.Lines(string(text)) {
		if step, _, _ := strings.Cut(line, " "); slices.Contains([]string{"fixup", "f", "squash", "s", "exec", "x"}, step) {
			return true
		}
	}
	for link := range load().Chain.All {
		if !link.IsShell() {
			return slices.Contains(link.Args, "--autosquash")
		}
	}
	return false
}

// rebaseIsIdle reports whether git's own list of steps would change nothing.
func rebaseIsIdle(todo string) bool {
	state := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(todo), name))
		return strings.TrimSpace(string(text))
	}
	return !rebaseHasPlan(todo) && askGit("merge-base", state("onto"), state("orig-head")) == state("onto")
}
