package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/agentsh/agentsh/internal/files"
)

// direnv itself decides whether the person has allowed the .envrc, and runs no other.
func (a *Identity) direnv(f Folder) (c Changes, err error) {
	if a.Keeps("direnv") || f.Env.Get("DIRENV_DIR") == "" && files.Nearest(f.Dir, ".envrc") == "" {
		return c, nil
	}
	cache := a.direnvCache(f.Env, f.Dir)
	answer, isCached := cache.read()
	if !isCached {
		if answer, err = exportOfDirenv(f.program("direnv")); err != nil {
			return c, err
		}
		cache.write(answer)
	}
	return answer.changes(f.Env), nil
}

func exportOfDirenv(direnv string) (answer export, err error) {
	out, failed := outputOf(os.Environ(), direnv, "export", "json")
	if errors.Is(failed, errTooSlow) {
		return nil, fmt.Errorf("direnv %w, so this command runs without its .envrc; `direnv exec . COMMAND` waits for it", failed)
	}
	_ = json.Unmarshal(out, &answer)
	if failed != nil {
		delete(answer, watchesVariable) // so that it is tried again
	}
	return answer, nil
}
