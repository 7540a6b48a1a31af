package profile

import (
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// The helpers stand in for a person's editor, password dialog and pager. They are links
// to agentsh beside the shims; see package nowait.
const (
	Editor         = "agentsh-editor"
	GitEditor      = "agentsh-git-editor"
	SequenceEditor = "agentsh-sequence-editor"
	Askpass        = "agentsh-askpass"
	Pager          = "agentsh-pager"
)

// Helpers returns their names.
func Helpers() []string { return []string{Editor, GitEditor, SequenceEditor, Askpass, Pager} }

// IsHelper reports whether a variable's value names a helper.
func IsHelper(value string) bool { return slices.Contains(Helpers(), path.Base(value)) }

// neverWait are the variables that keep programs from waiting for a person.
var neverWait = []struct {
	name string
	// helper is the value, and value serves where there are no helpers.
	helper, value string
	// stays approves of an inherited value.
	stays func(value string, env proc.Env) bool
}{
	{"PAGER", "", "cat", isFilter},
	{"GIT_PAGER", "", "cat", isFilter},
	{"MANPAGER", "", "cat", isFilter},
	{"GH_PAGER", "", "cat", isFilter},
	{"AWS_PAGER", "", "", isFilter},
	{"SYSTEMD_PAGER", "", "cat", isFilter},
	{"BAT_PAGER", "", "cat", isFilter},
	{"PSQL_PAGER", "", "cat", isFilter},
	{"JJ_PAGER", "", "cat", isFilter},
	{"EDITOR", Editor, "false", isBatchEditor},
	{"VISUAL", Editor, "false", isBatchEditor},
	{"GIT_EDITOR", GitEditor, "false", isBatchEditor},
	{"GIT_SEQUENCE_EDITOR", SequenceEditor, "false", isBatchEditor},
	// Git Credential Manager obeys this too, and still shows its windows.
	{"GIT_TERMINAL_PROMPT", "", "0", nil},
	{"GH_PROMPT_DISABLED", "", "1", nil},
	// pinentry's dialog on a terminal then fails, and one in a window still opens.
	{"GPG_TTY", "", "/dev/agentsh-no-terminal", nil},
	// Apple's bash prints three lines about zsh before its first prompt.
	{"BASH_SILENCE_DEPRECATION_WARNING", "", "1", nil},
	{"SSH_ASKPASS", Askpass, "", canBeAnswered},
	{"SSH_ASKPASS_REQUIRE", "", "force", nil},
}

func isPager(variable string) bool { return strings.HasSuffix(variable, "PAGER") }

// isFilter is true of no pager at all, and of "cat" or "head -n 9999 | cat".
func isFilter(command string, _ proc.Env) bool {
	last := command[strings.LastIndexByte(command, '|')+1:]
	return command == "" || slices.Contains([]string{"cat", "head", "tail", "tee"}, program(last))
}

func isBatchEditor(command string, _ proc.Env) bool { return IsBatchEditor(command) }

// IsBatchEditor reports whether an editor is known to need no person.
func IsBatchEditor(command string) bool {
	return slices.Contains([]string{":", "true", "false", "cat", "echo", "sed", "cp"}, program(command))
}

func program(command string) string {
	word, _, _ := strings.Cut(strings.Trim(command, ` "'`), " ")
	return path.Base(word)
}

// canBeAnswered is true of a dialog that has a screen, and of a program that the person always uses.
func canBeAnswered(askpass string, env proc.Env) bool {
	forced := env.Get("SSH_ASKPASS_REQUIRE") == "force" && !slices.Contains(changed(env), "SSH_ASKPASS_REQUIRE")
	return askpass != "" && askpass != "false" && !IsHelper(askpass) && (HasScreen(env) || runtime.GOOS == "darwin" || forced)
}

// HasScreen reports whether a program can open a window under X11 or Wayland.
func HasScreen(env proc.Env) bool { return env.Get("DISPLAY")+env.Get("WAYLAND_DISPLAY") != "" }

// variables returns what an agent's commands should find in their environment.
func variables(s config.Settings, env proc.Env, shims string) (list []envvar.Variable) {
	for _, v := range neverWait {
		value := v.value
		if inherited, set := env(v.name); set && v.stays != nil && v.stays(inherited, env) {
			value = inherited
		} else if v.helper != "" && shims != "" {
			value = helperCommand(shims, v.helper)
		}
		if v.helper == Askpass && IsHelper(value) && HasScreen(env) {
			// ssh shows this dialog unasked.
			if dialog, err := exec.LookPath("ssh-askpass"); err == nil {
				value = dialog
			}
		}
		// With nothing to answer for it, ssh would send an empty password.
		if strings.HasPrefix(v.name, "SSH_") && (shims == "" || slices.Contains(s.Keep, "SSH_ASKPASS")) {
			continue
		}
		if !slices.Contains(s.Keep, v.name) {
			list = append(list, envvar.Variable{Name: v.name, Value: value})
		}
	}
	for _, own := range s.Env {
		list = append(slices.DeleteFunc(list, func(v envvar.Variable) bool { return v.Name == own.Name }), own)
	}
	return list
}

// helperCommand is a helper's path or, since programs split EDITOR into words in
// different ways, its bare name if the path has a space or the like.
func helperCommand(shims, name string) string {
	if strings.ContainsAny(shims, " \t\n\"'`$\\|&;<>()*?[#~=%!{") {
		return name
	}
	return filepath.Join(shims, name)
}
