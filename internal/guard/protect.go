package guard

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
)

// expand returns the places that an entry of `protect` stands for. After a ** there
// may be very many, so only those are looked for that would go with the paths.
func (c call) expand(p config.Place, paths []string) (list []place) {
	root, pattern := p.Root, filepath.ToSlash(p.Pattern)
	if rest, inHome := strings.CutPrefix(pattern, "~"); root == "" && inHome {
		root, pattern = c.Dirs.Home, rest
	} else if root == "" {
		root = filepath.VolumeName(pattern) + "/"
		pattern = pattern[len(root)-1:]
	}
	elements := strings.Split(path.Join(".", pattern), "/")
	deep := slices.Index(elements, "**")
	if deep < 0 {
		deep = len(elements)
	}
	// The root is no glob, whatever its name holds. A name may also mean itself.
	fixed, r := path.Join(append([]string{"."}, elements[:deep]...)...), resolver{}
	matches, _ := fs.Glob(os.DirFS(root), fixed)
	for _, match := range append(matches, fixed) {
		list = r.add(list, protected, filepath.Join(root, match))
	}
	if deep == len(elements) {
		return list
	}
	var found []place
	for _, base := range list {
		for _, doomed := range paths {
			if files.Within(base.path, doomed) {
				doomed = base.path
			}
			if match := firstMatch(base.path, doomed, elements[deep:]); match != "" {
				found = append(found, place{match, protected})
			}
		}
	}
	return found
}

// firstMatch returns a path at or in from whose part after base matches the pattern, or "".
func firstMatch(base, from string, pattern []string) (match string) {
	if !files.Within(from, base) {
		return ""
	}
	_ = filepath.WalkDir(from, func(name string, _ fs.DirEntry, err error) error {
		if err == nil && matchesDeep(pattern, strings.FieldsFunc(filepath.ToSlash(name[len(base):]), func(c rune) bool { return c == '/' })) {
			match = name
			return fs.SkipAll
		}
		return nil
	})
	return match
}

// In a pattern, ** stands for any number of elements.
func matchesDeep(pattern, elements []string) bool {
	// reached[i]: the pattern so far matches the first i elements.
	reached := append([]bool{true}, make([]bool, len(elements))...)
	for _, part := range pattern {
		next := make([]bool, len(reached))
		for i := range next {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(part, elements[i-1])
			}
		}
		reached = next
	}
	return reached[len(elements)]
}
