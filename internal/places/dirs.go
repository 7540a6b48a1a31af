// Package places knows where things are: the user's folders, the meaning of ~ and
// of a glob, which folders are precious, which are projects, and what a tool can rebuild.
package places

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
)

// Dirs are the user's folders, by the XDG rules, or else those of Windows. One that cannot be told is empty.
type Dirs struct {
	Home   string
	Config string // the user's files for agentsh
	State  string // what agentsh generates

	env proc.Env
	// presentTemp is this process's TMPDIR, which may not be the one that the agent's shell started with.
	presentTemp string
}

// Locate finds the folders that env names.
func Locate(env proc.Env) Dirs {
	env = withSystemFolders(env)
	d := Dirs{env: env}
	if home := env.Get("HOME"); filepath.IsAbs(home) {
		d.Home = home
	}
	// adrg/xdg would put these two in Library on macOS, where the released files are not.
	d.Config = within(d.base("XDG_CONFIG_HOME", ".config"), "agentsh")
	d.State = within(d.base("XDG_STATE_HOME", ".local/state"), "agentsh")
	return d
}

func within(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}

func (d Dirs) base(variable, inHome string) string {
	if dir := d.env.Get(variable); filepath.IsAbs(dir) {
		return dir
	}
	return within(d.Home, inHome)
}

// Cache is the folder of files that their programs can make again.
func (d Dirs) Cache() string { return d.base("XDG_CACHE_HOME", ".cache") }

// Expand replaces a ~ at the start of a path with HOME.
func (d Dirs) Expand(path string) string {
	if rest, inHome := CutHome(path); inHome && d.Home != "" {
		return d.Home + rest
	}
	return path
}

// CutHome returns what follows ~ or $HOME at the start of a path, and whether there is one.
func CutHome(path string) (rest string, inHome bool) {
	for _, spelling := range []string{"~", "$HOME", "${HOME}"} {
		if rest, found := strings.CutPrefix(path, spelling); found && (rest == "" || os.IsPathSeparator(rest[0])) {
			return rest, true
		}
	}
	return path, false
}

// Abbreviate is the reverse of Expand.
func (d Dirs) Abbreviate(path string) string {
	if files.Within(path, d.Home) && d.Home != "/" {
		return "~" + path[len(filepath.Clean(d.Home)):]
	}
	return path
}

// An agent's shell exports these once more under envvar.StartPrefix, so that a command
// which sets HOME for a test changes neither the rules nor what they protect.
var folderVariables = []string{
	"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_BIN_HOME", "XDG_RUNTIME_DIR", "TMPDIR",
}

// LocateAtStart finds the folders that the agent's shell started with. Outside
// such a shell it is Locate.
func LocateAtStart(env proc.Env) Dirs {
	if env.Get(envvar.StartPrefix+"HOME") == "" {
		return Locate(env)
	}
	d := Locate(func(name string) (string, bool) {
		if slices.Contains(folderVariables, name) {
			name = envvar.StartPrefix + name
		}
		return env(name)
	})
	d.presentTemp = env.Get("TMPDIR")
	return d
}

// Record returns the variables that LocateAtStart reads. The value is empty for
// one that is not needed, and one that is set already keeps its value.
func (d Dirs) Record() (list []envvar.Variable) {
	own := map[string]string{"XDG_CONFIG_HOME": d.Config, "XDG_STATE_HOME": d.State}
	for _, name := range folderVariables {
		value := d.env.Get(name)
		if own[name] != "" {
			value = filepath.Dir(own[name])
		}
		list = append(list, envvar.Variable{Name: envvar.StartPrefix + name, Value: cmp.Or(d.env.Get(envvar.StartPrefix+name), value)})
	}
	return list
}

// Temp is the temporary directory.
func (d Dirs) Temp() string {
	if dir := d.env.Get("TMPDIR"); filepath.IsAbs(dir) {
		return dir
	}
	return "/tmp"
}
