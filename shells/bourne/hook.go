package bourne

import (
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// ask has the binary decide, and runs its answer.
const ask = `\builtin eval "$(@BINARY@ init @SHELL@ --hook=@HOOK@ --config-dir=@CONFIG_DIR@ --pid="$$" --flags="$-" --at="${1-}")"`

// pauseTrace turns `set -x` off until leaveHook, which returns from the hook. The last command before that
// return gives a new bash its $? and its $_.
const (
	pauseTrace = `{ [[ $- != *x* ]] || { \builtin set +x; @DECLARE@__agentsh_xtrace=yes; }; } 2>/dev/null`
	leaveHook  = `{ [[ -z ${__agentsh_xtrace-} ]] || { \builtin unset -v __agentsh_xtrace; \builtin set -x; }; ` +
		`\builtin : "${BASH-}"; \builtin return 0; } 2>/dev/null`
)

// HookParts are a shell's own shares of the hook.
type HookParts struct {
	// Opening comes first, and WhenToNote ends note.sh.
	Opening, WhenToNote string
	// IsLogin is its test for a login shell, and RCFile a word for its rc file.
	IsLogin, RCFile string
}

// Hook renders the hook.
func (d Dialect) Hook(h *profile.Hook, own HookParts) string {
	v := d.pluginValues(d.HookValues(h), true)
	v["IS_LOGIN"] = own.IsLogin
	v["RC_FILE"] = own.RCFile
	v["WHEN_TO_NOTE"] = v.Render(own.WhenToNote)
	v["MARKER_VARIABLES"] = "${" + strings.Join(h.Markers.Variables, "-}${") + "-}"
	v["MARKERS"] = "-n " + v["MARKER_VARIABLES"]
	for _, marker := range h.Markers.Others {
		v["MARKERS"] += " || " + test(marker)
	}
	v["SIGNS"] = test(rules.Condition{Type: rules.AnyOf, Conditions: h.Markers.Signs()})
	v["CHANGED"] = script.Join(h.Sources, " || ", func(path string) string { return Quote(path) + " -nt " + Quote(h.Path) })
	v["NAMES"] = Quote("/" + strings.Join(h.Names, "/") + "/")
	v["PREFIXES"], v["SCRIPTS"] = patterns(h.Prefixes, "", "*"), patterns(h.Scripts, "*", "*")
	v["INTERPRETERS"] = strings.Join(proc.Interpreters, "|")
	v["REACH"] = script.Join(h.Person.Reach, "\n", reach)
	v["HAS_OWN_FILE"] = "-n ''"
	for _, r := range h.Person.Reach {
		if r.StandIns != "" {
			v["HAS_OWN_FILE"] = "-n ${" + r.Variable + "-} && $" + r.Variable + " != *" + r.Hook
		}
	}
	v["EVENT"] = Quote(h.EventStart) + "*" + Quote(h.EventEnd)
	v["ASK"] = v.Fill(ask)
	v["PAUSE_TRACE"] = v.Fill(pauseTrace)
	v["LEAVE"] = leaveHook
	v["NOTE_PATH"] = v.Render(note)
	return v.Render(own.Opening, hook, plugins, leaveHook+"\n")
}

// reach is the code that exports a hook's variable. A stand-in stays, and only the binary can make one.
func reach(r profile.Reach) string {
	export := `\builtin export ` + r.Variable + "=" + Quote(r.Value)
	if r.StandIns != "" {
		return "[[ ${" + r.Variable + "-} == " + Quote(Unexpanded(r.StandIns)+"/") + "* ]] || " + export
	}
	return "case ${" + r.Variable + "-} in '' | *" + r.Hook + ") " + export + " ;; " + script.Either(r.Shared, "*/*", "*") + ") " +
		`\builtin export ` + r.Earlier + `="$` + r.Variable + `"; ` + export + " ;; esac"
}

// patterns is a case pattern for any of the texts. With none, it is one that
// no file name matches.
func patterns(texts []string, before, after string) string {
	if len(texts) == 0 {
		return "//"
	}
	return script.Join(texts, "|", func(text string) string { return before + Quote(text) + after })
}

// test is an expression for [[ ]].
func test(c rules.Condition) string {
	value := "${" + c.Name + "-}"
	switch c.Type {
	case rules.EnvSet:
		return "-n " + value
	case rules.EnvValue:
		if c.Value == "" {
			return "-z ${" + c.Name + "-unset}"
		}
		return value + " == " + Quote(c.Value)
	case rules.EnvContains:
		return value + " == *" + Quote(c.Value) + "*"
	case rules.FileExists:
		return "-e " + Quote(c.Value)
	case rules.Not:
		return "! ( " + test(c.Conditions[0]) + " )"
	}
	operator, empty := " || ", "-n ''"
	if c.Type == rules.AllOf {
		operator, empty = " && ", "-z ''"
	}
	if len(c.Conditions) == 0 {
		return empty
	}
	return "( " + script.Join(c.Conditions, operator, test) + " )"
}
