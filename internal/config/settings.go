package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Settings say what an agent's shell gets.
type Settings struct {
	Prompt     string
	KeepPrompt bool
	Reach      bool
	SkipRC     bool
	// Stdin is "open" or "closed", or empty to go by the agent's module.
	Stdin      string
	Keep, Drop []string
	Env        []envvar.Variable
	Guard      Guard
	Undo       Undo
	// Checkpoints: the project is recorded before each command.
	Checkpoints bool
}

// Undo says what is kept of the files that an agent destroys.
type Undo struct {
	Enabled bool
	Days    int
	MaxSize int64
	Skip    []string // globs for names or paths
	// InDoubt: the settings could not be read, so the limits are only defaults, and nothing may be pruned by them.
	InDoubt bool
}

// Update says whether and how often agentsh updates itself.
type Update struct {
	Auto         bool
	IntervalDays int
}

// MaxIntervalDays is the longest interval between automatic updates.
const MaxIntervalDays = 3650

func defaultSettings() Settings {
	return Settings{
		Prompt: "$ ", Reach: true, Checkpoints: true,
		Guard: Guard{Enabled: true, DefaultPacks: true},
		Undo:  Undo{Enabled: true, Days: 7, MaxSize: 5e9},
	}
}

var shellKeys = []string{"prompt", "reach", "keep", "drop", "skip_rc", "stdin", "env", "guard", "checkpoints"}

type settingsReader struct {
	tree.Reader
	config *Config
}

// applySettings changes c only if the whole file is good, except for the guard's
// lists: a typo elsewhere must not lift a rule.
func (c *Config) applySettings(path string, text []byte) error {
	root, err := tree.SalvageTOML(path, text)
	r := settingsReader{tree.Reader{Path: path, Err: err}, c}
	top := r.Table(root, slices.Concat(shellKeys, []string{"disable", "update", "undo", "reach_sh", "agent"})...)
	shell := r.settings(top, c.shell)
	// The general list is the user's whole choice. That of an agent adds to it.
	if len(shell.Guard.Packs) > 0 {
		shell.Guard.DefaultPacks = false
	}
	r.undo(top.Get("undo"), &shell.Undo)
	agents := map[string]Settings{}
	for _, section := range r.Table(top.Get("agent")) {
		id := r.agent(section, section.Key)
		if _, twice := agents[id]; twice && id != "" {
			r.Fail(section, "%q is the second section for %s", section.Key, id)
		}
		agents[id] = r.settings(r.Table(section, shellKeys...), shell)
	}
	delete(agents, "")
	var disabled []string
	for _, item := range r.Items(top.Get("disable")) {
		disabled = append(disabled, r.agent(item, r.Word(item)))
	}
	var reachSh *bool
	if n := top.Get("reach_sh"); n != nil {
		reachSh = new(r.Bool(n))
	}
	update, table := c.Update, r.Table(top.Get("update"), "auto", "interval_days")
	r.flag(table.Get("auto"), &update.Auto)
	if days := table.Get("interval_days"); days != nil {
		update.IntervalDays = r.Int(days, 0, MaxIntervalDays)
	}
	if r.Err != nil {
		// Nor must it start recording what the user has turned off, or skips.
		c.shell.Checkpoints = shell.Checkpoints
		if !slices.ContainsFunc(shell.Undo.Skip, func(glob string) bool { return !places.IsGlob(glob) }) {
			c.shell.Undo.Skip = shell.Undo.Skip
		}
		c.failClosed(shell.Guard, agents, guardReader{Reader: &r.Reader}.rescue(text), err == nil)
		return r.Err
	}
	c.reachSh = reachSh
	c.shell, c.agents, c.Update = shell, agents, update
	c.Catalog.Modules = slices.DeleteFunc(c.Catalog.Modules, func(m *rules.Module) bool { return slices.Contains(disabled, m.Name) })
	return nil
}

// failClosed takes the guard's lists from a bad file. A rule whose table is in doubt holds
// for every agent. An allowance holds only if no line was left out, which may have been the
// header that gave it to one agent alone.
func (c *Config) failClosed(general Guard, agents map[string]Settings, rescued Guard, everyLineWasRead bool) {
	closed := func(g Guard) Guard {
		if !everyLineWasRead {
			g.Allow = nil
		}
		g.DefaultPacks = true
		return g.enabled().With(rescued)
	}
	c.shell.Guard, c.agents = closed(general), map[string]Settings{}
	for id, own := range agents {
		settings := c.shell
		settings.Guard = closed(own.Guard)
		c.agents[id] = settings
	}
}

// agent returns the id that name stands for. While a module is broken its name
// is unknown too, which must not cost the user the rest of the settings.
func (r *settingsReader) agent(at *tree.Node, name string) string {
	m, err := r.config.Catalog.Resolve(name)
	if err == nil {
		return m.Name
	}
	if len(r.config.Problems) == 0 {
		r.Fail(at, "%w", err)
	}
	return ""
}

func (r *settingsReader) flag(n *tree.Node, into *bool) {
	if n != nil {
		*into = r.Bool(n)
	}
}

// settings lays a table over s: single values replace, and lists add.
func (r *settingsReader) settings(table tree.Table, s Settings) Settings {
	if prompt := table.Get("prompt"); prompt != nil {
		if plain, isFlag := prompt.Value.(bool); isFlag {
			s.KeepPrompt = !plain
		} else {
			s.Prompt, s.KeepPrompt = r.String(prompt), false
		}
	}
	r.flag(table.Get("reach"), &s.Reach)
	r.flag(table.Get("skip_rc"), &s.SkipRC)
	r.flag(r.Table(table.Get("checkpoints"), "enabled").Get("enabled"), &s.Checkpoints)
	if stdin := table.Get("stdin"); stdin != nil {
		if s.Stdin = strings.ToLower(r.Word(stdin)); s.Stdin != "open" && s.Stdin != "closed" {
			r.Fail(stdin, `"stdin" needs "open" or "closed"`)
		}
	}
	s.Keep = slices.Concat(s.Keep, r.Words(table.Get("keep")))
	s.Drop = slices.Concat(s.Drop, r.Words(table.Get("drop")))
	s.Env = slices.Clone(s.Env)
	for _, entry := range r.Table(table.Get("env")) {
		switch name := entry.Key; {
		case !names.IsVariable(name):
			r.Fail(entry, "%q is not the name of a variable: use letters, digits and _", name)
		case name == envvar.Detected || name == "BASH_ENV" || strings.HasPrefix(strings.TrimLeft(strings.ToUpper(name), "_"), "AGENTSH_"):
			r.Fail(entry, "%s is agentsh's own to set", name)
		}
		s.Env = append(s.Env, envvar.Variable{Name: entry.Key, Value: r.String(entry)})
	}
	guard, lists := r.Table(table.Get("guard"), "enabled", "allow", "deny", "protect", "protect_branches", "packs"), guardReader{Reader: &r.Reader}
	r.flag(guard.Get("enabled"), &s.Guard.Enabled)
	for _, item := range r.Items(guard.Get("allow")) {
		if words := lists.command(item, strings.Fields(r.Word(item))); words != nil {
			s.Guard.Allow = append(slices.Clip(s.Guard.Allow), words)
		}
	}
	if packs := guard.Get("packs"); packs != nil && len(r.Items(packs)) == 0 {
		s.Guard.DefaultPacks = false
	}
	s.Guard = s.Guard.With(lists.lists(guard))
	return s
}

func (r *settingsReader) undo(n *tree.Node, u *Undo) {
	table := r.Table(n, "enabled", "days", "max_size", "skip")
	r.flag(table.Get("enabled"), &u.Enabled)
	if days := table.Get("days"); days != nil {
		u.Days = r.Int(days, 1, MaxIntervalDays)
	}
	if size := table.Get("max_size"); size != nil {
		u.MaxSize = r.size(size)
	}
	u.Skip = r.Words(table.Get("skip"))
	for _, pattern := range u.Skip {
		if !places.IsGlob(pattern) {
			r.Fail(table.Get("skip"), "%q is not a glob", pattern)
		}
	}
}

// size reads "5 GB", "500mb" or "1.5GiB". A bare number could mean any unit.
func (r *settingsReader) size(n *tree.Node) int64 {
	text, _ := n.Value.(string)
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(text, "kmgtib")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	unit := map[string]float64{
		"b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "t": 1e12, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}[text[len(digits):]]
	if bytes := number * unit; err == nil && bytes >= 1 && bytes < 1e18 {
		return int64(bytes)
	}
	r.Fail(n, `%q needs a size with its unit, in quotes, such as "5 GB" or "500 MB"`, n.Key)
	return 0
}
