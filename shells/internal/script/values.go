package script

import (
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
)

// This file has the placeholders that mean the same in every shell.

// Flag is a word that is empty for false.
func Flag(on bool) string {
	if on {
		return "'yes'"
	}
	return "''"
}

// InstallValue is the last resort of every Values: a name that it does not
// know is a fault in a script, which any test of that script will show.
func InstallValue(in *profile.Install, name string, quote func(string) string) string {
	switch name {
	case "BINARY":
		return quote(in.Binary)
	case "BASH_ENV":
		return quote(bashEnv(in.BashHook))
	}
	panic("no value for @" + name + "@")
}

// bashEnv escapes a path for BASH_ENV, which bash expands as if it stood
// between double quotes.
func bashEnv(path string) string {
	if !strings.ContainsAny(path, "\\$`\"") {
		return path
	}
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`", `"`, `\"`).Replace(path)
}

// PersonValue gives a person's values. The shell's plugins end in ending.
func PersonValue(p *profile.Person, name, ending string, quote func(string) string) string {
	switch name {
	case "PLUGINS":
		var own []string
		for _, path := range p.Plugins {
			if strings.HasSuffix(strings.ToLower(path), ending) {
				own = append(own, path)
			}
		}
		return Join(quote, own, " ")
	case "AUTO_UPDATE":
		return Flag(p.AutoUpdate)
	}
	return InstallValue(&p.Install, name, quote)
}

// AgentValue gives an agent's values, and reports whether name is one of them.
func AgentValue(a *profile.Agent, name string, quote func(string) string) (string, bool) {
	var list []string
	switch name {
	case "SKIP_RC":
		return Flag(a.SkipRC), true
	case "REACH":
		return Flag(a.BashHook != ""), true
	case "GUARD":
		return Flag(a.Guard.Enabled), true
	case "PROTECTS":
		return Flag(a.Guard.Protects), true
	case "SHIMS_ON_PATH":
		return Flag(a.Guard.ShimsOnPath && a.Guard.Shims != ""), true
	case "SHIMS":
		return quote(a.Guard.Shims), true
	case "AGENT":
		return quote(a.Name), true
	case "ENV":
		for _, v := range a.Env {
			list = append(list, v.Name+"="+v.Value)
		}
	case "DROP":
		list = a.Drop
	case "KEEP":
		list = a.Keep
	case "WRAP":
		list = a.Wrap
	case "DENIED_PROGRAMS":
		list = a.Guard.Denied()
	case "HARMLESS_GIT":
		list = profile.HarmlessGit
	default:
		return "", false
	}
	return Join(quote, list, " "), true
}
