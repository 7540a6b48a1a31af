package places

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// dataVolume is a second name, on macOS, for all that is not part of the system.
const dataVolume = "/System/Volumes/Data"

// emptiable are the system directories whose content is meant to be thrown away.
var emptiable = []string{"/tmp", "/var/tmp", "/var/log", "/private/tmp", "/private/var/tmp", "/private/var/log"}

// MayBeEmptied reports whether a system directory's content is meant to be thrown away.
func MayBeEmptied(dir string) bool { return slices.Contains(emptiable, dir) }

// Kind says why a place is precious.
type Kind int

// The kinds of Place.
const (
	System Kind = iota
	Home
	Personal
	Repository
	History
	Protected
	Store
)

// Place is a path that must not be lost.
type Place struct {
	Path string
	Kind Kind
}

func (p Place) String() string {
	return names.Show(p.Path) + [...]string{
		System:     ", a system directory",
		Home:       ", the user's home",
		Personal:   ", one of the user's standard folders",
		Repository: ", the root of the current repository",
		History:    ", the history of the current repository",
		Store:      ", where agentsh keeps what can be taken back",
		Protected:  ", which is listed under `protect`",
	}[p.Kind]
}

// Set is a list of places that knows each under any of its names: in another letter
// case, through a second mount, or as a hard link.
type Set struct {
	places   []Place
	resolver Resolver
	// holders are the places and the folders above them. They are looked at when first needed.
	holders []holder
	seen    map[string]bool
}

type holder struct {
	info  fs.FileInfo
	place Place
	exact bool
}

// Add appends the places that exist, and one that is a link under both its names.
func (s *Set) Add(kind Kind, paths ...string) {
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		s.places, s.seen = append(s.places, Place{s.resolver.Named(filepath.Clean(path)), kind}), nil
		if info.Mode().Type() == fs.ModeSymlink {
			s.places = append(s.places, Place{Real("", path), kind})
		}
	}
}

// AddStandard appends HOME, the user's standard folders, and the system's. Those may depend on the paths in question.
func (s *Set) AddStandard(d Dirs, paths []string) {
	s.Add(Home, d.Home)
	for _, path := range systemPlaces(paths) {
		s.places = append(s.places, Place{path, System})
	}
	s.Add(Personal, d.Personal()...)
}

// AddRepository appends the repository around dir and its history, if there is one.
func (s *Set) AddRepository(dir string) {
	if root := files.RepositoryRoot(dir); root != "" {
		s.Add(Repository, root)
		s.Add(History, filepath.Join(root, ".git"), SharedHistory(root))
	}
}

// Without returns a set of the places that are of none of these kinds.
func (s *Set) Without(kinds ...Kind) *Set {
	isOfKinds := func(p Place) bool { return slices.Contains(kinds, p.Kind) }
	return &Set{places: slices.DeleteFunc(slices.Clone(s.places), isOfKinds)}
}

// GitDir returns git's folder for a work tree. That of a linked worktree or a submodule
// is elsewhere, and its .git is a file that says where.
func GitDir(root string) string {
	text, _ := files.Read(filepath.Join(root, ".git"))
	if named, found := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: "); found {
		return Real(root, named)
	}
	return filepath.Join(root, ".git")
}

// SharedHistory returns where a work tree's commits are, which the file commondir may say.
func SharedHistory(root string) string {
	dir := GitDir(root)
	common, _ := files.Read(filepath.Join(dir, "commondir"))
	return Real(dir, strings.TrimSpace(string(common)))
}

// LostWith returns the place that path is, and true; or else one that it holds, and false.
// It returns the zero Place if there is none.
func (s *Set) LostWith(path string) (lost Place, exact bool) {
	if path == "" || len(s.places) == 0 {
		return Place{}, false
	}
	name := path
	if rest, found := strings.CutPrefix(path, dataVolume+"/"); found {
		name = "/" + rest
	}
	if at := slices.IndexFunc(s.places, func(p Place) bool { return SamePath(p.Path, name) }); at >= 0 {
		return s.places[at], true
	}
	if at := slices.IndexFunc(s.places, func(p Place) bool { return p.isBelow(name) }); at >= 0 {
		return s.places[at], false
	}
	return s.lostUnderAnotherName(path)
}

func (s *Set) lostUnderAnotherName(path string) (lost Place, exact bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return Place{}, false
	}
	if s.seen == nil {
		s.findHolders()
	}
	for _, h := range s.holders {
		if sameFile(info, h.info) {
			return h.place, h.exact
		}
	}
	return Place{}, false
}

func (s *Set) findHolders() {
	s.holders, s.seen = nil, map[string]bool{"": true}
	add := func(path string, place Place) {
		if s.seen[path] {
			return
		}
		s.seen[path] = true
		if info, err := os.Lstat(path); err == nil {
			s.holders = append(s.holders, holder{info, place, path == place.Path})
		}
	}
	for _, place := range s.places {
		add(place.Path, place)
	}
	for _, h := range s.holders {
		for dir := filepath.Dir(h.place.Path); !s.seen[dir]; dir = filepath.Dir(dir) {
			add(dir, h.place)
		}
	}
}

// sameFile looks at the time too, since some network file systems give all files one number.
func sameFile(a, b fs.FileInfo) bool {
	return a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

// ignoresCase is true of macOS and Windows, whose disks usually do.
const ignoresCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// SamePath compares two real paths as the system would.
func SamePath(a, b string) bool { return a == b || ignoresCase && strings.EqualFold(a, b) }

func (p Place) isBelow(path string) bool {
	return len(p.Path) > len(path) && p.Path[len(path)] == filepath.Separator && SamePath(p.Path[:len(path)], path)
}
