package patch

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// A path is ignored if the innermost repository around it ignored it before the change or does so after,
// and does not track it. The .gitignore files are those of that side. git's index, its settings and
// info/exclude are the present ones.

// Ignored returns, for each of the patches, which of its paths git ignores. Without git there are none.
// It runs git once for each state of a repository's rules, and once more if those match anything.
func Ignored(patches ...Patch) []map[string]bool {
	var list []map[string]bool
	for _, v := range judge(patches) {
		list = append(list, v.ignored)
	}
	return list
}

// verdicts are those on the paths of one patch.
type verdicts struct {
	ignored map[string]bool
	// unknown are the paths on which git has failed.
	unknown map[string]bool
}

// rules has the text of the .gitignore in some folders of a repository. It is empty where there is none.
type rules map[string]string

func (r rules) agreeWith(other rules) bool {
	for dir, text := range other {
		if own, has := r[dir]; has && own != text {
			return false
		}
	}
	return true
}

// question is all that one run of git can answer: paths of one repository, under one state of its rules.
type question struct {
	root  string
	rules rules
	paths []asked
}

// asked is a path from its repository's root, with the path from the project's that its verdict goes by.
type asked struct {
	name, inProject string
	isFolder        bool
	verdicts        verdicts
}

func judge(patches []Patch) []verdicts {
	all := make([]verdicts, len(patches))
	byRoot := map[string][]*question{}
	for i, p := range patches {
		all[i] = verdicts{map[string]bool{}, map[string]bool{}}
		before := side{p.project, p.before, map[string]string{}}
		after := side{p.project, p.after, map[string]string{}}
		for _, q := range slices.Concat(p.questions(before, after, all[i]), p.questions(after, before, all[i])) {
			byRoot[q.root] = merge(byRoot[q.root], q)
		}
	}
	if len(byRoot) > 0 && shimdir.Real("git") != "" {
		for root, questions := range byRoot {
			answer(root, questions)
		}
	}
	return all
}

func merge(questions []*question, q *question) []*question {
	for _, other := range questions {
		if other.rules.agreeWith(q.rules) {
			maps.Copy(other.rules, q.rules)
			other.paths = append(other.paths, q.paths...)
			return questions
		}
	}
	return append(questions, q)
}

// questions returns one for each repository that holds a changed path, at one side of the patch.
func (p Patch) questions(s, other side, v verdicts) []*question {
	byRoot := map[string]*question{}
	for _, c := range p.Changes {
		if c.Path == "." || c.IsOfGit() || c.IsOfMount() {
			continue
		}
		root := s.repositoryOf(path.Dir(c.Path))
		if root == "" {
			continue
		}
		if root != other.repositoryOf(path.Dir(c.Path)) && s.tree.At(c.Path).Kind == checkpoint.Absent {
			continue // it came or went with a repository of its own
		}
		folder := filepath.Join(p.project, root)
		name := strings.TrimPrefix(c.Path, root+"/")
		if p.index.has(folder, name) {
			continue
		}
		if byRoot[root] == nil {
			byRoot[root] = &question{root: folder, rules: rules{}}
		}
		q := byRoot[root]
		q.paths = append(q.paths, asked{name, c.Path, c.After.Kind == checkpoint.Folder, v})
		for dir := path.Dir(name); ; dir = path.Dir(dir) {
			if _, has := q.rules[dir]; has {
				break
			}
			q.rules[dir] = s.rulesIn(path.Join(root, dir))
		}
	}
	return slices.Collect(maps.Values(byRoot))
}

// side is a project before or after a change. Where its tree has not recorded a name, the present one counts.
type side struct {
	project string
	tree    checkpoint.Tree
	// roots has repositoryOf's answers.
	roots map[string]string
}

// repositoryOf returns the root of the innermost one at or above a folder, or "".
func (s side) repositoryOf(dir string) string {
	root, isKnown := s.roots[dir]
	switch {
	case isKnown:
	case s.isRepository(dir):
		root = dir
	case dir != ".":
		root = s.repositoryOf(path.Dir(dir))
	}
	s.roots[dir] = root
	return root
}

func (s side) isRepository(dir string) bool {
	name := path.Join(dir, ".git")
	if e := s.tree.At(name); e.Name == ".git" && !e.Kind.IsGap() {
		return e.Kind != checkpoint.Absent
	}
	return files.Exists(filepath.Join(s.project, name))
}

func (s side) rulesIn(dir string) string {
	name := path.Join(dir, ".gitignore")
	e := s.tree.At(name)
	if e.Kind == checkpoint.File {
		if text, err := s.tree.Content(name, e); err == nil {
			return string(text)
		}
	} else if e.Kind.IsKnown() {
		return ""
	}
	return presentRules(filepath.Join(s.project, dir))
}

// presentRules follows no link, as git does not.
func presentRules(dir string) string {
	name := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	const largest = 100 << 20 // git's own limit
	text, _ := files.ReadUpTo(name, largest)
	return string(text)
}
