package guard

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
)

// dataVolume is a second name, on macOS, for all that is not part of the system.
const dataVolume = "/System/Volumes/Data"

// emptiable are the system directories whose content is meant to be thrown away.
var emptiable = []string{"/tmp", "/var/tmp", "/var/log", "/private/tmp", "/private/var/tmp", "/private/var/log"}

type placeKind int

const (
	system placeKind = iota
	home
	personal
	repository
	history
	protected
	store
)

// place is a path that must not be lost.
type place struct {
	path string
	kind placeKind
}

func (p place) String() string {
	return names.Show(p.path) + [...]string{
		system:     ", a system directory",
		home:       ", the user's home",
		personal:   ", one of the user's standard folders",
		repository: ", the root of the current repository",
		history:    ", the history of the current repository",
		store:      ", where agentsh keeps deleted files",
		protected:  ", which is listed under `protect`",
	}[p.kind]
}

// resolver turns operands into the paths that a command would act on.
type resolver struct {
	dir string
	// The folder of the last operand, as typed and resolved: neighbours mostly share it.
	parent, realParent string
}

// resolve follows links on the way to the last element, and that one too if
// follow is set or the operand ends in a slash or a dot. It returns "" for a
// path that leads nowhere.
func (r *resolver) resolve(operand string, follow bool) string {
	cut := strings.LastIndexByte(filepath.ToSlash(operand), '/') + 1
	parent, name := operand[:cut], operand[cut:]
	if operand == "" {
		return ""
	}
	if follow || name == "" || name == "." || name == ".." || isOtherName(name) {
		return realPath(r.dir, operand)
	}
	real := r.dir
	if parent != "" {
		if parent != r.parent {
			r.parent, r.realParent = parent, realPath(r.dir, parent)
		}
		real = r.realParent
	}
	if real == "" {
		return ""
	}
	return filepath.Join(real, name)
}

func realPath(dir, path string) string {
	if path = absolute(dir, path); path != "" {
		path, _ = filepath.EvalSymlinks(path)
	}
	return path
}

// places lists what is protected from a call that acts on these paths.
func (c call) places(paths []string) (list []place) {
	r := resolver{}
	list = r.add(list, home, c.Dirs.Home)
	for _, path := range systemPlaces(paths) {
		list = append(list, place{path, system})
	}
	if !c.ForScript {
		list = append(list, c.protectedAmong(paths)...)
		if c.Dirs.State != "" {
			list = r.add(list, store, filepath.Join(c.Dirs.State, "undo"))
		}
	}
	for _, path := range c.Dirs.Personal() {
		list = r.add(list, personal, path)
	}
	if root := files.RepositoryRoot(c.dir); c.dir != "" && root != "" && !c.ForScript {
		list = r.add(append(list, place{root, repository}), history, filepath.Join(root, ".git"))
		list = r.add(list, history, sharedHistory(root))
	}
	return list
}

// add appends a place if it exists, and one that is a link under both its names.
func (r *resolver) add(list []place, kind placeKind, path string) []place {
	info, err := os.Lstat(path)
	if err != nil {
		return list
	}
	if path = r.resolve(filepath.Clean(path), false); path != "" {
		list = append(list, place{path, kind})
		if info.Mode()&os.ModeSymlink != 0 {
			list = append(list, place{realPath("", path), kind})
		}
	}
	return list
}

// sharedHistory returns where a linked worktree or a submodule keeps its commits.
// Its .git is a file that names a folder, whose file commondir may name another.
func sharedHistory(root string) string {
	text, _ := files.Read(filepath.Join(root, ".git"))
	named, found := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: ")
	if !found {
		return ""
	}
	dir := realPath(root, named)
	common, _ := files.Read(filepath.Join(dir, "commondir"))
	return realPath(dir, strings.TrimSpace(string(common)))
}

// samePath allows for macOS and Windows, whose disks usually ignore case.
func samePath(a, b string) bool {
	return a == b || (runtime.GOOS == "darwin" || runtime.GOOS == "windows") && strings.EqualFold(a, b)
}

func (p place) isBelow(path string) bool {
	return len(p.path) > len(path) && p.path[len(path)] == filepath.Separator && samePath(p.path[:len(path)], path)
}

// lostWith returns the place that path is, or else one that it holds.
func lostWith(places []place, path string) (place, bool) {
	if rest, found := strings.CutPrefix(path, dataVolume+"/"); found {
		path = "/" + rest
	}
	at := slices.IndexFunc(places, func(p place) bool { return samePath(p.path, path) })
	if at < 0 {
		at = slices.IndexFunc(places, func(p place) bool { return p.isBelow(path) })
	}
	if at < 0 || path == "" {
		return place{}, false
	}
	return places[at], true
}

// namesEveryVisibleEntry reports whether names are what `*` gives in dir, and two or more.
func namesEveryVisibleEntry(dir string, names map[string]bool) bool {
	if len(names) < 2 {
		return false
	}
	entries, _ := os.ReadDir(dir)
	visible := 0
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' {
			if visible++; !names[name] {
				return false
			}
		}
	}
	return visible >= 2
}
