package profile

import (
	"path"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
)

// The variables through which an agent's shell tells its children what it changed.
const (
	AgentVariable   = "AGENTSH_AGENT"
	ChangedVariable = "AGENTSH_CHANGED" // names, separated by spaces
	ShimsVariable   = "AGENTSH_SHIMS"
	earlierPrefix   = "AGENTSH_WAS_"
)

// neverWait are the variables that keep programs from waiting for a person.
// An inherited value stays if stays approves of it.
var neverWait = []struct {
	name, value string
	stays       func(string) bool
}{
	{"PAGER", "cat", isFilter},
	{"GIT_PAGER", "cat", isFilter},
	{"MANPAGER", "cat", isFilter},
	{"GH_PAGER", "cat", isFilter},
	{"AWS_PAGER", "", isFilter},
	{"SYSTEMD_PAGER", "cat", isFilter},
	{"BAT_PAGER", "cat", isFilter},
	{"PSQL_PAGER", "cat", isFilter},
	{"EDITOR", "false", isBatchEditor},
	{"VISUAL", "false", isBatchEditor},
	// With true, git keeps a message that it has and fails if it has none.
	{"GIT_EDITOR", "true", isBatchEditor},
	{"GIT_SEQUENCE_EDITOR", "true", isBatchEditor},
	{"GIT_TERMINAL_PROMPT", "0", nil},
	{"GCM_INTERACTIVE", "never", nil},
	{"GH_PROMPT_DISABLED", "1", nil},
	{"SSH_ASKPASS", "false", isBatchEditor},
	{"SSH_ASKPASS_REQUIRE", "force", nil},
	{"PIP_NO_INPUT", "1", nil},
	{"DEBIAN_FRONTEND", "noninteractive", nil},
}

// isFilter is true of no pager at all, and of "cat" or "head -n 9999 | cat".
func isFilter(command string) bool {
	last := command[strings.LastIndexByte(command, '|')+1:]
	return command == "" || slices.Contains([]string{"cat", "head", "tail", "tee"}, program(last))
}

func isBatchEditor(command string) bool {
	return slices.Contains([]string{":", "true", "false", "cat", "echo", "sed", "cp"}, program(command))
}

func program(command string) string {
	word, _, _ := strings.Cut(strings.Trim(command, ` "'`), " ")
	return path.Base(word)
}

func variables(s config.Settings, env proc.Env) []config.Variable {
	list := make([]config.Variable, 0, len(neverWait)+len(s.Env))
	for _, v := range neverWait {
		value := v.value
		if inherited, set := env(v.name); set && v.stays != nil && v.stays(inherited) {
			value = inherited
		}
		if !slices.Contains(s.Keep, v.name) {
			list = append(list, config.Variable{Name: v.name, Value: value})
		}
	}
	for _, own := range s.Env {
		list = append(slices.DeleteFunc(list, func(v config.Variable) bool { return v.Name == own.Name }), own)
	}
	return list
}

// leftovers finds what an agent's shell exported. A variable that the person's
// rc file has set since is theirs, and stays.
func leftovers(c *config.Config, env proc.Env) (restore []config.Variable, unset []string) {
	changed, set := env(ChangedVariable)
	if !set {
		return nil, nil
	}
	given := variables(c.For(env.Get(AgentVariable)), env)
	for _, name := range strings.Fields(changed) {
		if !names.IsVariable(name) {
			continue
		}
		unset = append(unset, earlierPrefix+name)
		if slices.ContainsFunc(given, func(v config.Variable) bool { return v.Name == name && v.Value != env.Get(name) }) {
			continue
		}
		if earlier, had := env(earlierPrefix + name); had {
			restore = append(restore, config.Variable{Name: name, Value: earlier})
		} else {
			unset = append(unset, name)
		}
	}
	if shims := env.Get(ShimsVariable); shims != "" {
		dirs := slices.DeleteFunc(strings.Split(env.Get("PATH"), ":"), func(dir string) bool { return dir == shims })
		restore = append(restore, config.Variable{Name: "PATH", Value: strings.Join(dirs, ":")})
	}
	return restore, append(unset, ChangedVariable, ShimsVariable, detect.ShellVariable)
}
