package shimdir

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
)

// Wish says which programs get a shim, if they are installed.
//
// Shells share a folder of shims, although their PATHs differ. The shim for one project's
// alembic would make `command -v` lie in every other. So shells that find other optional
// programs than the system's own get a folder for just that set of programs.
type Wish struct {
	// Helpers are agentsh's own, and need no program.
	Helpers []string
	// Always may have a shim in any shell, and Optional only in those whose PATH has them.
	Always, Optional []string
	// ForThisLine have none in other shells, even if they are the system's own.
	ForThisLine []string
}

func setsIn(state string) string { return filepath.Join(state, "shim-sets") }

func setIn(state, name string) string { return filepath.Join(setsIn(state), name, "agentsh", "shims") }

// Grant returns a folder in state with the shims that a shell with this path is to have. With
// an error, isUsable says that the folder has those of the optional programs all the same.
func (w Wish) Grant(state, binary string, path []string) (dir string, isUsable bool, err error) {
	path = slices.DeleteFunc(slices.Clone(path), Is)
	stamp := stampOf(binary, path, w.Helpers, w.Always, w.Optional, w.ForThisLine)
	if earlier, _ := readRecord(In(state)); earlier == stamp {
		return In(state), true, nil
	}
	// The memo spares a start the search of PATH. Sharing 256 names bounds their number.
	memo := filepath.Join(setsIn(state), ".memo-"+stamp[len(stamp)-2:])
	if name, _ := files.Read(memo); len(name) > 0 {
		dir = setIn(state, filepath.Base(string(name)))
		if earlier, _ := readRecord(dir); earlier == stamp {
			return dir, true, nil
		}
	}
	found, set := w.search(path)
	dir = In(state)
	if set != "" {
		dir = setIn(state, set)
	}
	if err = link(dir, binary, stamp, w.Helpers, slices.Concat(w.Always, found), path); err != nil {
		lacks := func(name string) bool { return !files.Same(Path(dir, name), binary) }
		return dir, !slices.ContainsFunc(slices.Concat(w.Helpers, found), lacks), err
	}
	if set != "" {
		_ = files.WriteCache(memo, []byte(set))
	}
	return dir, true, nil
}

// search returns the optional programs that path has, and the name of their set, or "" if every shell has them.
func (w Wish) search(path []string) (found []string, set string) {
	var own []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Optional, w.ForThisLine)))) {
		programs := candidates(name, path)
		if len(programs) == 0 || slices.Contains(w.Always, name) {
			continue
		}
		found = append(found, name)
		if slices.Contains(w.ForThisLine, name) || !slices.ContainsFunc(programs, isOnEveryPath) {
			own = append(own, name)
		}
	}
	if own == nil {
		return found, ""
	}
	sum := fnv.New64a()
	fmt.Fprint(sum, own)
	return found, fmt.Sprintf("%016x", sum.Sum64())
}

func isOnEveryPath(program string) bool {
	dir := filepath.Dir(program)
	return dir == "/usr/bin" || dir == "/bin"
}

// RetireAll retires each folder of shims in state.
func RetireAll(state string) {
	Retire(In(state))
	entries, _ := os.ReadDir(setsIn(state))
	for _, entry := range entries {
		if entry.IsDir() {
			Retire(setIn(state, entry.Name()))
		} else {
			_ = os.Remove(filepath.Join(setsIn(state), entry.Name()))
		}
	}
}
