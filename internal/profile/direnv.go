package profile

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
)

// direnvLimit is how long an .envrc may hold up a command.
const direnvLimit = 15 * time.Second

// Direnv returns what direnv's hook would change at a prompt in dir. direnv itself
// decides whether the person has allowed the .envrc, and runs no other.
func (a *Identity) Direnv(env proc.Env, dir string) (c Changes, err error) {
	if a.Keeps("direnv") || env.Get("DIRENV_DIR") == "" && files.Nearest(dir, ".envrc") == "" {
		return c, nil
	}
	cache := a.direnvCache(env, dir)
	changes, isCached := cache.read()
	if !isCached {
		if changes, err = exportOfDirenv(); err != nil {
			return c, err
		}
		cache.write(changes)
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if value := changes[name]; names.IsVariable(name) && value == nil {
			c.unset(env, name)
		} else if names.IsVariable(name) {
			c.set(env, name, *value)
		}
	}
	return c, nil
}

// export is direnv's answer: a value for each variable, or nil for one that is unset.
type export map[string]*string

func exportOfDirenv() (changes export, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), direnvLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "direnv", "export", "json")
	// It runs the file with bash, which must not come back here through the hook.
	cmd.Env, cmd.WaitDelay = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "BASH_ENV=") }), time.Second
	out, failed := cmd.Output()
	if ctx.Err() != nil {
		return nil, errors.New("direnv took over " + direnvLimit.String() + ", so this command runs without its .envrc; `direnv exec . COMMAND` waits for it")
	}
	_ = json.Unmarshal(out, &changes)
	if failed != nil {
		delete(changes, watchesVariable) // so that it is tried again
	}
	return changes, nil
}

// AddedToPath returns the folders that the changes put on PATH.
func (c *Changes) AddedToPath(env proc.Env) []string {
	return without(filepath.SplitList(c.Over(env).Get("PATH")), filepath.SplitList(env.Get("PATH"))...)
}
