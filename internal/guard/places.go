package guard

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// systemDirs are Linux's and macOS's. On macOS, /etc, /tmp and /var are links into /private.
var systemDirs = []string{
	"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/libx32", "/media", "/mnt", "/nix",
	"/nix/store", "/opt", "/proc", "/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/tmp", "/usr", "/usr/bin",
	"/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/local", "/usr/local/bin", "/usr/local/lib",
	"/usr/local/share", "/usr/sbin", "/usr/share", "/var", "/var/lib", "/var/log", "/var/tmp", "/etc/xdg",
	"/Applications", "/Library", "/System", "/Users", "/Volumes", "/opt/homebrew",
	"/private", "/private/etc", "/private/tmp", "/private/var",
}

// emptiable are the system directories whose content is meant to be thrown away.
var emptiable = []string{"/tmp", "/var/tmp", "/var/log", "/private/tmp"}

type placeKind int

const (
	system placeKind = iota
	home
	personal
	repository
	history
	protected
)

// place is a path that must not be lost.
type place struct {
	path string
	kind placeKind
}

func (p place) String() string {
	return p.path + [...]string{
		system:     ", a system directory",
		home:       ", the user's home",
		personal:   ", one of the user's standard folders",
		repository: ", the root of the current repository",
		history:    ", the history of the current repository",
		protected:  ", which the user protects",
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
	cut := strings.LastIndexByte(operand, '/') + 1
	parent, name := operand[:cut], operand[cut:]
	if operand == "" {
		return ""
	}
	if follow || name == "" || name == "." || name == ".." {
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

// realPath must not clean the path first: "link/.." is the parent of the link's target.
func realPath(dir, path string) string {
	if !strings.HasPrefix(path, "/") {
		if dir == "" {
			return ""
		}
		path = dir + "/" + path
	}
	real, _ := filepath.EvalSymlinks(path)
	return real
}

// places lists what is protected when working in dir. A place that is a link
// is there under both its names.
func (g *Guard) places(dir string) (list []place) {
	list = make([]place, 0, len(systemDirs)+2*len(g.Personal))
	r := resolver{dir: dir}
	add := func(kind placeKind, path string) {
		path = filepath.Clean(path)
		info, err := os.Lstat(path)
		if err != nil {
			return
		}
		if path = r.resolve(path, false); path != "" {
			list = append(list, place{path, kind})
			if info.Mode()&os.ModeSymlink != 0 {
				list = append(list, place{realPath(dir, path), kind})
			}
		}
	}
	if g.Home != "" {
		add(home, g.Home)
	}
	for _, path := range systemDirs {
		list = append(list, place{path, system})
	}
	for _, pattern := range g.Protect {
		add(protected, g.expandHome(pattern))
		if strings.ContainsAny(pattern, "*?[") {
			matches, _ := filepath.Glob(g.expandHome(pattern))
			for _, path := range matches {
				add(protected, path)
			}
		}
	}
	for _, path := range g.Personal {
		add(personal, path)
	}
	if root := files.RepositoryRoot(dir); dir != "" && root != "" {
		list = append(list, place{root, repository})
		add(history, filepath.Join(root, ".git"))
	}
	return list
}

// samePath allows for macOS, whose disks usually ignore case.
func samePath(a, b string) bool {
	return a == b || runtime.GOOS == "darwin" && strings.EqualFold(a, b)
}

func (p place) isBelow(path string) bool {
	return len(p.path) > len(path) && p.path[len(path)] == '/' && samePath(p.path[:len(path)], path)
}

// lostWith returns the place that path is, or else one that it holds.
func lostWith(places []place, path string) (place, bool) {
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
