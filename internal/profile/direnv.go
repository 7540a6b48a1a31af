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

// LoadDirenv adds to Env what direnv's hook would at a prompt in dir. direnv itself
// decides whether the person has allowed the .envrc, and runs no other.
func (a *Agent) LoadDirenv(env proc.Env, dir string) error {
	if a.Keeps("direnv") || env.Get("DIRENV_DIR") == "" && files.Nearest(dir, ".envrc") == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), direnvLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "direnv", "export", "json")
	// It runs the file with bash, which must not come back here through the hook.
	cmd.Env, cmd.WaitDelay = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "BASH_ENV=") }), time.Second
	out, _ := cmd.Output()
	if ctx.Err() != nil {
		return errors.New("direnv took over " + direnvLimit.String() + ", so this command runs without its .envrc; `direnv exec . COMMAND` waits for it")
	}
	var changes map[string]*string
	_ = json.Unmarshal(out, &changes)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if value := changes[name]; names.IsVariable(name) && value == nil {
			a.Env.unset(env, name)
		} else if names.IsVariable(name) {
			a.Env.set(env, name, *value)
		}
	}
	if path := changes["PATH"]; path != nil {
		a.Lead = without(filepath.SplitList(*path), filepath.SplitList(env.Get("PATH"))...)
	}
	return nil
}
