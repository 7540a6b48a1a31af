package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// Language has the placeholders that mean the same in every shell.
type Language struct {
	Shell string
	Quote func(string) string
	// Plugins is the ending of the user's detection modules for this shell.
	Plugins string
}

// Words quotes each of the texts.
func (l Language) Words(texts []string) string { return Join(texts, " ", l.Quote) }

// PersonValues returns the values of a person's script.
func (l Language) PersonValues(p *profile.Person) Values {
	plugins := slices.DeleteFunc(slices.Clone(p.Plugins), func(path string) bool { return !strings.EqualFold(filepath.Ext(path), l.Plugins) })
	return Values{
		"SHELL": l.Shell, "BINARY": l.Quote(p.Binary),
		"PLUGINS": l.Words(plugins), "ASK_PLUGINS": Flag(p.AskPlugins), "AUTO_UPDATE": Flag(p.AutoUpdate),
	}
}

// HookValues returns the values of a hook, which include a person's.
func (l Language) HookValues(h *profile.Hook) Values {
	v := l.PersonValues(&h.Person)
	v["HOOK"], v["CONFIG_DIR"], v["RENAMED_THREAD"] = l.Quote(h.Path), l.Quote(h.ConfigDir), proc.RenamedThread
	v["NOTE"] = l.Quote(h.Note)
	return v
}

// AgentValues returns the values of an agent's script.
func (l Language) AgentValues(a *profile.Agent) Values {
	history := a.History()
	if filepath.Base(history) == "agentsh" {
		history = filepath.Join(history, "history."+l.Shell)
	}
	return Values{
		"SHELL":      l.Shell,
		"BINARY":     l.Quote(a.Binary),
		"SHIMS":      l.Quote(a.Shims),
		"AGENT":      l.Quote(a.Name),
		"CONFIG_DIR": l.Quote(a.Dirs.Config),
		"FIRST_PATH": l.Quote(a.FirstPath),
		"HISTORY":    l.Quote(history),

		"SKIP_RC":       l.Quote(If(a.SkipRC, "yes")),
		"PLAIN_PROMPT":  Flag(a.PlainPrompt),
		"PROMPT":        l.Quote(a.Prompt),
		"CLOSES_STDIN":  Flag(a.ClosesStdin()),
		"SHIELDS":       Flag(!a.Keeps("rc")),
		"CLEARS_CDPATH": Flag(!a.Keeps("CDPATH")),

		"DROP":     l.Words(a.Dropped()),
		"KEEP":     l.Words(a.Keep),
		"JUDGED":   l.Words(a.Judged),
		"RUNS_RM":  l.Quote(profile.RunsRm),
		"TRASH":    l.Quote(profile.Trash),
		"RUNS_GIT": l.Quote(profile.RunsGit),
		"REFUSES":  l.Quote(profile.Refuses),
		"BRANCHES": l.Quote(profile.Branches),
		"CHANGERS": l.Quote(profile.Changers),

		"TAKES_SNAPSHOT": Flag(a.TakesSnapshot),
		"REPLAYS":        Flag(a.ReplaysSnapshot || a.Replay != nil),
		"GAINS_FOLDERS":  Flag(a.GainsFolders),

		"RC_FOLDER":  l.Quote(a.RC.Folder),
		"RC_EXECS":   Flag(a.RC.Exec),
		"RC_ASKS":    Flag(a.RC.Asks),
		"RC_UPDATES": Flag(a.RC.Updates),
	}
}
