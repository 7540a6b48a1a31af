package toolenv

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// export is what a tool wants: a value for each variable, or nil to unset it.
type export map[string]*string

func (e export) get(name string) string {
	if e[name] == nil {
		return ""
	}
	return *e[name]
}

// additions are the part of an export that overrides nothing. The values are bytes
// because JSON would change a string that is not UTF-8, as an inherited PATH may be.
type additions map[string][]byte

// fill returns what env can take of an export. chosen are folders that no new one may come before.
func fill(env proc.Env, wanted export, chosen []string) additions {
	added := additions{}
	for name, value := range wanted {
		if value != nil && mayFill(env, name) && !strings.Contains(*value, "\x00") {
			added[name] = []byte(*value)
		}
	}
	inherited := filepath.SplitList(env.Get("PATH"))
	chosen = slices.Concat(chosen, activated(env, wanted))
	merged := mergePath(inherited, filepath.SplitList(wanted.get("PATH")), chosen)
	if len(merged) > len(inherited) {
		added["PATH"] = []byte(strings.Join(merged, string(filepath.ListSeparator)))
	}
	return added
}

func mayFill(env proc.Env, name string) bool {
	_, isInherited := env(name)
	return !isInherited && names.IsVariable(name) && !slices.Contains(shellsOwn, name)
}

// changes looks at env once more, since reused additions were made without some of its variables.
func (a additions) changes(env proc.Env) (c profile.Changes) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if name == "PATH" || mayFill(env, name) {
			c.Set = append(c.Set, envvar.Variable{Name: name, Value: string(a[name])})
		}
	}
	return c
}

// activated returns the folders of the environments and versions that someone has switched to.
func activated(env proc.Env, wanted export) []string {
	folders := []string{env.Get("NVM_BIN")}
	homes := []string{env.Get("VIRTUAL_ENV")}
	// conda activates its base in every shell, so that one is nobody's choice.
	if env.Get("CONDA_DEFAULT_ENV") != "base" {
		homes = append(homes, env.Get("CONDA_PREFIX"))
	}
	// An inherited JAVA_HOME holds against the tool's, and so must its java.
	for name := range wanted {
		if env.Get(name) != wanted.get(name) && wanted.get(name) != "" {
			homes = append(homes, env.Get(name))
		}
	}
	for _, folder := range filepath.SplitList(env.Get("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		home := filepath.Dir(filepath.Clean(folder))
		isHome := func(other string) bool { return other != "" && filepath.Clean(other) == home }
		if slices.ContainsFunc(homes, isHome) || files.Exists(filepath.Join(home, "pyvenv.cfg")) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// mergePath keeps the inherited folders in their order. A new one follows the folder that it
// follows in wanted, or comes first, but never before one that was chosen.
func mergePath(inherited, wanted, chosen []string) []string {
	merged := slices.Clone(inherited)
	earliest := afterChoices(inherited, chosen)
	next := earliest
	for _, folder := range wanted {
		known := slices.Index(merged, folder)
		switch {
		case known >= 0:
			next = max(known+1, earliest)
		case folder == "":
			// It would stand for whichever folder the command is in.
		case strings.ContainsRune(folder, utf8.RuneError):
			// The tool's JSON has spoilt the name.
		default:
			merged = slices.Insert(merged, next, folder)
			next++
		}
	}
	return merged
}

// afterChoices returns the place after the last chosen folder. One that follows the system's was not put first.
func afterChoices(path, chosen []string) (place int) {
	for i, folder := range path {
		if folder == "/usr/bin" || folder == "/bin" {
			break
		}
		if folder != "" && slices.Contains(chosen, folder) {
			place = i + 1
		}
	}
	return place
}
