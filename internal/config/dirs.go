package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/proc"
)

// Dirs are the user's folders, by the XDG rules, or else those of Windows. One that cannot be told is empty.
type Dirs struct {
	Home   string
	Config string // the user's files for agentsh
	State  string // what agentsh generates

	env proc.Env
}

// Locate finds the folders that env names.
func Locate(env proc.Env) Dirs {
	env = withSystemFolders(env)
	d := Dirs{env: env}
	if home := env.Get("HOME"); filepath.IsAbs(home) {
		d.Home = home
	}
	d.Config, d.State = within(d.base("XDG_CONFIG_HOME", ".config"), "agentsh"), within(d.base("XDG_STATE_HOME", ".local/state"), "agentsh")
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

// Personal returns the standard folders that hold a user's own files and
// settings. The cache is not one of them.
func (d Dirs) Personal() []string {
	if d.Home == "" {
		return nil
	}
	folders := []string{
		filepath.Dir(d.Config), filepath.Dir(d.State), d.env.Get("XDG_DATA_HOME"), d.env.Get("XDG_BIN_HOME"), d.env.Get("XDG_RUNTIME_DIR"),
	}
	for _, name := range []string{
		".config", ".local/share", ".local/state", ".local/bin", ".ssh", ".gnupg", ".aws",
		"Desktop", "Documents", "Downloads", "Movies", "Music", "Pictures", "Public", "Templates", "Videos",
		"Library/Application Support", "Library/Keychains", "Library/Mobile Documents/com~apple~CloudDocs", "Library/CloudStorage",
	} {
		folders = append(folders, filepath.Join(d.Home, name))
	}
	// Desktops name these folders in the user's language, as in XDG_MUSIC_DIR="$HOME/Musik".
	text, _ := files.Read(filepath.Join(filepath.Dir(d.Config), "user-dirs.dirs"))
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), "="); strings.HasPrefix(name, "XDG_") {
			folders = append(folders, strings.Replace(strings.Trim(value, `"`), "$HOME", d.Home, 1))
		}
	}
	for _, name := range []string{"DESKTOP", "DOCUMENTS", "DOWNLOAD", "MUSIC", "PICTURES", "PUBLICSHARE", "TEMPLATES", "VIDEOS"} {
		folders = append(folders, d.env.Get("XDG_"+name+"_DIR"))
	}
	folders = append(folders, knownFolders()...)
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(path string) bool { return !filepath.IsAbs(path) })
}

// An agent's shell exports its folders once more under this prefix, so that a
// command which sets HOME for a test changes neither the rules nor what they protect.
const startPrefix = "AGENTSH_START_"

var folderVariables = []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_BIN_HOME", "XDG_RUNTIME_DIR", "TMPDIR"}

// LocateAtStart finds the folders that the agent's shell started with. Outside
// such a shell it is Locate.
func LocateAtStart(env proc.Env) Dirs {
	if env.Get(startPrefix+"HOME") == "" {
		return Locate(env)
	}
	return Locate(func(name string) (string, bool) {
		if slices.Contains(folderVariables, name) {
			name = startPrefix + name
		}
		return env(name)
	})
}

// Record returns the variables that LocateAtStart reads. The value is empty for
// one that is not needed, and one that is set already keeps its value.
func (d Dirs) Record() (list []Variable) {
	own := map[string]string{"XDG_CONFIG_HOME": d.Config, "XDG_STATE_HOME": d.State}
	for _, name := range folderVariables {
		value := d.env.Get(name)
		if own[name] != "" {
			value = filepath.Dir(own[name])
		}
		list = append(list, Variable{startPrefix + name, cmp.Or(d.env.Get(startPrefix+name), value)})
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
