package doctor

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"
)

// The marks around a probe's own output. The command spells them in two
// parts, so that its echo is not taken for them.
const (
	beginMark = "agentsh-begin"
	endMark   = "agentsh-end"
)

// outcome is what became of a probe.
type outcome struct {
	Arrival
	noise    string // what was printed before the probe ran
	dropped  string // the aliases and functions that agentsh took away
	rm       string // the alias for rm, if there is one
	took     time.Duration
	replaced bool // the shell ended or became another program
	hung     bool
}

// cleanEnv is what a new terminal starts with: none of this process's markers.
func cleanEnv(more ...string) []string {
	kept := []string{"HOME", "PATH", "USER", "LOGNAME", "SHELL", "LANG", "TMPDIR", "ZDOTDIR",
		"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", "PROGRAMFILES", "PSMODULEPATH"}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(kept, strings.ToUpper(name)) && !strings.HasPrefix(name, "XDG_")
	})
	// With its default sizes, bash would cut the person's history short.
	return slices.Concat(env, []string{"HISTFILE=" + os.DevNull, "HISTFILESIZE=", "TERM=xterm-256color", "SHLVL=1", "LC_MESSAGES=C", "AGENT_TD_AUTO_UPDATE=false"}, more)
}

// read takes in what the probe has printed after its first mark.
func (o *outcome) read(text string) error {
	text, _, _ = strings.Cut(text[max(0, strings.IndexByte(text, '{')):], endMark)
	report, rest, _ := strings.Cut(text, "\n")
	o.dropped, o.rm, _ = strings.Cut(rest, "\n")
	return json.Unmarshal([]byte(report), &o.Arrival)
}
