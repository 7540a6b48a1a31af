package nowait

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Edit is the editor of an agent's commands, under one of the helpers' names.
//
// git prefers its variables to its settings, so only they can keep the person's
// editor away. But that would also outrank `git -c core.editor=...` and
// `EDITOR=... git`. So this first looks for what the agent passed, in git's order.
func (s Helpers) Edit(helper string, args []string) error {
	if len(args) == 0 {
		return exit.BadInput(errors.New(helper + " stands in for an editor, and needs a file"))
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
		editor := s.passedEditor(choice)
		// Some harnesses export GIT_EDITOR=true themselves, which must not make a rebase do nothing.
		idle := helper == profile.SequenceEditor && choice == "GIT_EDITOR" && (editor == "true" || editor == ":") && s.rebaseIsIdle(file)
		if editor != "" && !idle {
			return launch.RunLine(editor, args, os.Environ())
		}
	}
	if helper == profile.Editor && s.OnPersonsTerminal() {
		return s.openForPerson(args, "vi", "VISUAL", "EDITOR")
	}
	switch {
	case helper == profile.SequenceEditor && s.rebaseHasPlan(file), helper == profile.GitEditor && gitHasMessage(file):
		return nil
	case helper == profile.SequenceEditor:
		return errors.New("git rebase -i asks for its steps to be edited, and nobody is at an editor; " +
			"script them, as in: GIT_SEQUENCE_EDITOR='sed -i.bak 2s/pick/fixup/' git rebase -i HEAD~2")
	case strings.HasSuffix(file, "_EDITMSG"):
		return errors.New("git asks for a message, and nobody is at an editor; pass it with -m or -F FILE, or keep the present one with --no-edit")
	}
	return fmt.Errorf("the command asks for %s to be edited, and nobody is at an editor; pass the text by an option, or a script in EDITOR", names.Show(file))
}

// passedEditor returns the editor in a variable or one of git's settings, unless it is ours or the person's.
func (s Helpers) passedEditor(choice string) string {
	editor := os.Getenv(choice)
	if strings.Contains(choice, ".") {
		// The answer is the scope and the value.
		fields := strings.Split(new(gitcmd.Git).Line("config", "-z", "--show-scope", "--get", choice), "\x00")
		if len(fields) < 2 || isPersonsEditor(fields[0], fields[1], s.World.Env) {
			return ""
		}
		editor = fields[1]
	}
	if profile.IsHelper(editor) {
		return ""
	}
	return editor
}

// isPersonsEditor tells the editor that a person has set for themselves from one that the
// agent or a script has set up. An unknown one in a repository's own settings is used, as it would be.
func isPersonsEditor(scope, editor string, env proc.Env) bool {
	switch {
	case scope == "command" || profile.IsBatchEditor(editor):
		return false
	case needsPerson(editor):
		return true
	case scope == "global":
		// A test may have a HOME, or a file of settings, of its own.
		return env.Get("GIT_CONFIG_GLOBAL") == "" && env.Get("HOME") == places.LocateAtStart(env).Home
	}
	return scope != "local" && scope != "worktree"
}

// needsPerson knows the usual editors, and the option with which one in a window waits.
func needsPerson(editor string) bool {
	commands, _ := cmdline.Line{Text: editor}.Commands()
	return slices.ContainsFunc(commands, func(c cmdline.Command) bool {
		c = cmdline.Innermost(c)
		inWindow := slices.Contains([]string{"emacs", "emacsclient", "gedit", "gvim", "kate", "mate", "mvim", "notepad", "open"}, c.Program())
		return inWindow || CureFor(c).Instead != "" || slices.Contains(c.Args(), "--wait") || slices.Equal(c.Args(), []string{"-w"})
	})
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
func (s Helpers) rebaseHasPlan(todo string) bool {
	text, _ := os.ReadFile(todo)
	for line := range strings.Lines(string(text)) {
		if step, _, _ := strings.Cut(line, " "); slices.Contains([]string{"fixup", "f", "squash", "s", "exec", "x"}, step) {
			return true
		}
	}
	for link := range s.Chain.All {
		if !link.IsShell() {
			return slices.Contains(link.Args, "--autosquash")
		}
	}
	return false
}

// rebaseIsIdle reports whether git's own list of steps would change nothing.
func (s Helpers) rebaseIsIdle(todo string) bool {
	state := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(todo), name))
		return strings.TrimSpace(string(text))
	}
	return !s.rebaseHasPlan(todo) && new(gitcmd.Git).Line("merge-base", state("onto"), state("orig-head")) == state("onto")
}
