package profile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

// LeadWithShims returns the changes for a PATH that starts with the shims. first is
// the PATH that a login shell had before its files ran, or else empty.
func LeadWithShims(shims string, env proc.Env, first string) (c Changes) {
	folders := filepath.SplitList(env.Get("PATH"))
	if first != "" {
		folders = merge(filepath.SplitList(first), folders)
	}
	if folders = without(folders, env.Get(envvar.Shims), shims); shims != "" {
		c.set(env, envvar.Shims, shims)
		folders = append([]string{shims}, folders...)
	}
	if len(folders) > 0 {
		c.set(env, "PATH", joinPath(folders))
	}
	return c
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

// AddedToPath returns the folders that the changes put on PATH.
func (c *Changes) AddedToPath(env proc.Env) []string {
	return without(filepath.SplitList(c.Over(env).Get("PATH")), filepath.SplitList(env.Get("PATH"))...)
}
