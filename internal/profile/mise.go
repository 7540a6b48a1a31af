package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// miseFiles are a project's. With only a file of another name, mise is not asked.
var miseFiles = strings.Fields(`mise.toml .mise.toml mise.local.toml .mise.local.toml mise/config.toml .mise/config.toml
	.config/mise.toml .config/mise/config.toml .tool-versions`)

// mise returns the changes that follow those of direnv. It installs nothing.
func (a *Identity) mise(f Folder, earlier Changes) (c Changes, err error) {
	if a.Keeps("mise") {
		return c, nil
	}
	mise := f.program("mise")
	if mise == "" {
		return c, nil
	}
	project := a.miseProject(f.Dir)
	if project == "" || !isTrustedByMise(mise) {
		return c, nil
	}
	out, failed := outputOf(append(earlier.Apply(os.Environ()), "MISE_OFFLINE=1", "MISE_YES=0"), mise, "env", "--json")
	if errors.Is(failed, errTooSlow) {
		return c, fmt.Errorf("mise %w, so this command runs without its environment; `mise exec -- COMMAND` waits for it", failed)
	}
	var answer export
	_ = json.Unmarshal(out, &answer)
	env := earlier.Over(f.Env)
	if a.wasMiseApplied(f, project) {
		// What differs now is the person's later choice, as in `STAGE=test claude`.
		maps.DeleteFunc(answer, func(name string, _ *string) bool { return name != "PATH" && env.Get(name) != "" })
	}
	// A folder that is there already keeps its place, say behind a virtual environment's.
	if path := answer["PATH"]; path != nil {
		now := filepath.SplitList(env.Get("PATH"))
		*path = joinPath(append(without(filepath.SplitList(*path), now...), now...))
	}
	return answer.changes(env), nil
}

// miseProject returns the nearest folder with a file of mise's, or "". Those in HOME are the person's general ones.
func (a *Identity) miseProject(dir string) (nearest string) {
	for _, name := range miseFiles {
		if folder := files.Nearest(dir, filepath.FromSlash(name)); len(folder) > len(nearest) && !files.Same(folder, a.Dirs.Home) {
			nearest = folder
		}
	}
	return nearest
}

// wasMiseApplied reports whether the agent has inherited this project's environment from the hook of mise itself.
func (a *Identity) wasMiseApplied(f Folder, project string) bool {
	if f.Env.Get("__MISE_DIFF") == "" {
		return false
	}
	start := f.AgentsDir()
	return start == "" || files.Same(a.miseProject(start), project)
}

// isTrustedByMise asks with few variables: mise trusts every file where it sees one of a CI system.
func isTrustedByMise(mise string) bool {
	environ := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name != "HOME" && !strings.HasPrefix(name, "XDG_") && !strings.HasPrefix(name, "MISE_") || name == "MISE_YES" || name == "MISE_CI"
	})
	out, err := outputOf(append(environ, "NO_COLOR=1"), mise, "trust", "--show")
	folders := strings.Split(strings.TrimSpace(string(out)), "\n")
	return err == nil && !slices.ContainsFunc(folders, func(line string) bool { return !strings.HasSuffix(line, ": trusted") })
}
