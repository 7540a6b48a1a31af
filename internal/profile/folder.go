package profile

import (
	"context"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
)

// Folder is where a command starts, with what it starts with.
type Folder struct {
	Dir string
	Env proc.Env
	// Tools are more folders to look for direnv and mise in.
	Tools []string
	// AgentsDir returns the folder in which the agent itself was started, or "".
	AgentsDir func() string
}

// FolderEnv returns what the hooks of direnv and of mise would change at a prompt there.
func (a *Identity) FolderEnv(f Folder) (Changes, error) {
	direnv, direnvErr := a.direnv(f)
	mise, miseErr := a.mise(f, direnv)
	return direnv.Then(mise), errors.Join(direnvErr, miseErr)
}

// program returns the path of an installed program, or "".
func (f Folder) program(name string) string {
	for _, dir := range slices.Concat(filepath.SplitList(f.Env.Get("PATH")), f.Tools) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// folderLimit is how long a folder's environment may hold up a command.
const folderLimit = 15 * time.Second

var errTooSlow = errors.New("took over " + folderLimit.String())

// outputOf runs direnv or mise. They run files with bash, which must not come back here through the hook.
func outputOf(environ []string, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), folderLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, "BASH_ENV=") })
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, errTooSlow
	}
	return out, err
}

// export is the answer of either: a value for each variable, or nil for one that is unset.
type export map[string]*string

func (e export) changes(env proc.Env) (c Changes) {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		if value := e[name]; names.IsVariable(name) && value == nil {
			c.unset(env, name)
		} else if names.IsVariable(name) {
			c.set(env, name, *value)
		}
	}
	return c
}

// AddedToPath returns the folders that the changes put on PATH.
func (c *Changes) AddedToPath(env proc.Env) []string {
	return without(filepath.SplitList(c.Over(env).Get("PATH")), filepath.SplitList(env.Get("PATH"))...)
}
