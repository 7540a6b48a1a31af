package script

import (
	"strings"

	"github.com/agentsh/agentsh/internal/profile"
)

// This file has the placeholders that mean the same in every shell.

// installValue is the last resort: a name that it does not know is a fault in
// a script, which any test of that script will show.
func (b *Builder) installValue(in *profile.Install, name string) {
	switch name {
	case "BINARY":
		b.Text(in.Binary)
	case "REACH":
		b.Flag(in.BashHook != "")
	case "BASH_ENV":
		b.Text(bashEnv(in.BashHook))
	default:
		panic("no value for @" + name + "@")
	}
}

// bashEnv escapes a path for BASH_ENV, which bash expands as if it stood
// between double quotes.
func bashEnv(path string) string {
	if !strings.ContainsAny(path, "\\$`\"") {
		return path
	}
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`", `"`, `\"`).Replace(path)
}

// PersonValue adds one of a person's values. The shell's plugins end in ending.
func (b *Builder) PersonValue(p *profile.Person, name, ending string) {
	switch name {
	case "PLUGINS":
		for _, path := range p.Plugins {
			if strings.HasSuffix(strings.ToLower(path), ending) {
				b.Texts([]string{path})
			}
		}
	case "AUTO_UPDATE":
		b.Flag(p.AutoUpdate)
	default:
		b.installValue(&p.Install, name)
	}
}

// HookValue adds one of the hook's values, which include a person's.
func (b *Builder) HookValue(h *profile.Hook, name, ending string) {
	switch name {
	case "HOOK":
		b.Text(h.Path)
	case "CONFIG_DIR":
		b.Text(h.ConfigDir)
	default:
		b.PersonValue(&h.Person, name, ending)
	}
}

// AgentValue adds one of an agent's values.
func (b *Builder) AgentValue(a *profile.Agent, name string) {
	switch name {
	case "SKIP_RC":
		b.Flag(a.SkipRC)
	case "GUARD":
		b.Flag(a.Guard.Enabled)
	case "PROTECTS":
		b.Flag(a.Guard.Protects)
	case "SHIMS_ON_PATH":
		b.Flag(a.Guard.ShimsOnPath && a.Guard.Shims != "")
	case "SHIMS":
		b.Text(a.Guard.Shims)
	case "CONFIG_DIR":
		b.Text(a.Guard.ConfigDir)
	case "AGENT":
		b.Text(a.Name)
	case "PROMPT":
		b.Text(a.Prompt)
	case "ENV":
		for _, v := range a.Env {
			b.Code(" ", v.Name, "=")
			b.Text(v.Value)
		}
	case "DROP":
		b.Texts(a.Drop)
	case "KEEP":
		b.Texts(a.Keep)
	case "WRAP":
		b.Texts(a.Wrap)
	case "DENIED_PROGRAMS":
		b.Texts(a.Guard.Denied())
	default:
		b.installValue(&a.Install, name)
	}
}
