package profile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/proc"
)

// LeadWithShims adds to Env a PATH that starts with the shims. started is the PATH
// that a login shell had before its files ran, or else empty.
func (a *Agent) LeadWithShims(env proc.Env, started string) {
	folders := filepath.SplitList(env.Get("PATH"))
	if started != "" && !a.Keeps("PATH") {
		folders = merge(filepath.SplitList(started), folders)
	}
	if folders = without(folders, env.Get(envvar.Shims), a.Shims); a.Shims != "" {
		a.Env.set(env, envvar.Shims, a.Shims)
		folders = append([]string{a.Shims}, folders...)
	}
	if len(folders) > 0 {
		a.Env.set(env, "PATH", joinPath(folders))
	}
}

// merge keeps the folders that the shell started with, in their order, which Debian's
// /etc/profile drops and macOS's path_helper shuffles. A folder that the files have
// added stays before the one that they put it before.
func merge(started, now []string) []string {
	merged, at := slices.Clone(started), len(started)
	for _, dir := range slices.Backward(now) {
		if known := slices.Index(merged, dir); known >= 0 {
			at = known
		} else {
			merged = slices.Insert(merged, at, dir)
		}
	}
	return merged
}

func without(folders []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(dir string) bool { return dir != "" && slices.Contains(unwanted, dir) })
}

func joinPath(folders []string) string { return strings.Join(folders, string(filepath.ListSeparator)) }
