package places

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentsh/agentsh/internal/files"
)

// Every glob in agentsh has doublestar's syntax: * stays within a name, and ** crosses folders.

// IsGlob reports whether a pattern is well formed.
func IsGlob(pattern string) bool { return doublestar.ValidatePattern(filepath.ToSlash(pattern)) }

// Match compares a whole name, or a whole path, with a pattern.
func Match(pattern, name string) bool {
	pattern, name = filepath.ToSlash(pattern), filepath.ToSlash(name)
	if ignoresCase {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	return doublestar.MatchUnvalidated(pattern, name)
}

// Glob returns the paths in root that match. The root is no glob, whatever its name holds.
func Glob(root, pattern string) (paths []string) {
	matches, _ := doublestar.Glob(os.DirFS(root), path.Join(".", filepath.ToSlash(pattern)))
	for _, match := range matches {
		paths = append(paths, filepath.Join(root, match))
	}
	return paths
}

// Pattern is a glob for the paths in one folder.
type Pattern struct{ Root, Glob string }

// Pattern reads a glob that starts with / or ~.
func (d Dirs) Pattern(glob string) Pattern {
	if rest, inHome := CutHome(glob); inHome {
		return Pattern{d.Home, path.Join(".", filepath.ToSlash(rest))}
	}
	root := filepath.VolumeName(glob) + string(filepath.Separator)
	return Pattern{root, path.Join(".", filepath.ToSlash(glob[len(root)-1:]))}
}

// Matches reports whether a real path is one of the pattern's. The root must be real too.
func (p Pattern) Matches(path string) bool {
	return files.Within(path, p.Root) && Match(p.Glob, relative(p.Root, path))
}

func relative(dir, path string) string { return filepath.Join(".", path[len(dir):]) }

// Among returns the pattern's paths. After a ** there may be very many, so then it
// returns only some of those that would be lost with the doomed paths.
func (p Pattern) Among(doomed []string) (matches []string) {
	elements := strings.Split(p.Glob, "/")
	deep := slices.Index(elements, "**")
	if deep < 0 {
		deep = len(elements)
	}
	// A name such as "[id].txt" may also mean itself.
	fixed := path.Join(".", path.Join(elements[:deep]...))
	bases := slices.Compact(append(Glob(p.Root, fixed), filepath.Join(p.Root, fixed)))
	if deep == len(elements) {
		return bases
	}
	for _, base := range bases {
		inside := Pattern{Real("", base), path.Join(elements[deep:]...)}
		if inside.Root != "" {
			matches = append(matches, inside.lostWith(doomed)...)
		}
	}
	return matches
}

func (p Pattern) lostWith(doomed []string) (matches []string) {
	var root Set
	root.Add(Protected, p.Root)
	var twins []fs.FileInfo // the doomed files that have other names
	folders := map[string]string{}
	for _, path := range doomed {
		from := ""
		if held, _ := root.LostWith(path); held.Path != "" {
			from = p.Root
		} else if folder := p.ownName(filepath.Dir(path), &root, folders); folder != "" {
			from = filepath.Join(folder, filepath.Base(path))
		}
		if match := p.first(from, func(string) bool { return true }); match != "" {
			return []string{match}
		}
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && files.Links(info) > 1 {
			twins = append(twins, info)
		}
	}
	if twins == nil {
		return nil
	}
	return []string{p.first(p.Root, func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && slices.ContainsFunc(twins, func(twin fs.FileInfo) bool { return sameFile(info, twin) })
	})}
}

// ownName returns the name that a folder has below the root, or "" if it lies elsewhere.
func (p Pattern) ownName(dir string, root *Set, known map[string]string) string {
	name, found := known[dir]
	if found {
		return name
	}
	if _, isRoot := root.LostWith(dir); isRoot {
		name = p.Root
	} else if parent := filepath.Dir(dir); parent != dir && p.ownName(parent, root, known) != "" {
		name = filepath.Join(known[parent], filepath.Base(dir))
	}
	known[dir] = name
	return name
}

// first returns a wanted match at or in from, or "".
func (p Pattern) first(from string, wanted func(path string) bool) (match string) {
	_ = filepath.WalkDir(from, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && p.Matches(path) && wanted(path) {
			match = path
			return fs.SkipAll
		}
		return nil
	})
	return match
}

// Skip is the user's list of globs for what is not worth keeping.
type Skip []Pattern

// Skip reads globs for a name, the end of a path, or a whole path.
func (d Dirs) Skip(globs []string) (skip Skip) {
	for _, glob := range globs {
		if _, inHome := CutHome(glob); !inHome && !filepath.IsAbs(glob) && !strings.HasPrefix(glob, "/") {
			skip = append(skip, Pattern{Glob: path.Join("**", filepath.ToSlash(glob))})
			continue
		}
		// Paths come with their links resolved, so the fixed start of the glob must too.
		p := d.Pattern(glob)
		fixed, rest := doublestar.SplitPattern(p.Glob)
		skip = append(skip, Pattern{RealAsFarAsItExists(filepath.Join(p.Root, fixed)), rest})
	}
	return skip
}

// Matches reports whether one of the globs is for a real path.
func (s Skip) Matches(path string) bool {
	return slices.ContainsFunc(s, func(p Pattern) bool {
		return p.Matches(path) || p.Root == "" && Match(p.Glob, strings.TrimPrefix(filepath.ToSlash(path), "/"))
	})
}
