package toolenv

import (
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
)

// shellsOwn are set by each shell for itself.
var shellsOwn = []string{"PWD", "OLDPWD", "SHLVL", "_"}

// callSuffixes end the names under which harnesses and tracers number their calls.
var callSuffixes = []string{
	"_CALL_ID", "_TOOL_USE_ID", "_TOOL_ID", "_TURN_ID", "_STEP_ID", "_MESSAGE_ID", "_REQUEST_ID",
	"_COMMAND_ID", "_EXEC_ID", "_EXECUTION_ID", "_INVOCATION_ID", "_TRACE_ID", "_SPAN_ID", "_TRACEPARENT",
	"_TRACESTATE",
}

// differsForEachCommand is true of a variable that a tool is not shown, so that no answer can depend on it.
func differsForEachCommand(name string) bool {
	isCallID := slices.ContainsFunc(callSuffixes, func(suffix string) bool {
		return strings.HasSuffix("_"+name, suffix)
	})
	return isCallID || slices.Contains(shellsOwn, name)
}

// environ returns the variables that a tool gets, sorted.
func (c Command) environ() (list []string) {
	names := slices.Concat(c.filledIn, []string{"PATH"})
	for _, entry := range os.Environ() {
		names = append(names, nameOf(entry))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		// The tools run files with bash, which must not come back here through the hook.
		if name == "BASH_ENV" || differsForEachCommand(name) {
			continue
		}
		if value, isSet := c.Env(name); isSet {
			list = append(list, name+"="+value)
		}
	}
	return list
}

// incoming returns the variables that an answer holds for. Ours are only for the shims that a tool may start.
func (c Command) incoming() []string {
	return slices.DeleteFunc(c.environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "AGENTSH_") || nameOf(entry) == envvar.Detected
	})
}

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}
