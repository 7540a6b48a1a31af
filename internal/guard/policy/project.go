package policy

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// ProjectFile is the name of a repository's own rules.
const ProjectFile = ".agentsh.toml"

// project is a repository's rules: those in its file, and those that HEAD has of the
// file. So an agent that deletes or empties it lifts nothing.
type project struct {
	lists   config.Guard
	problem error
}

func (p *Policy) repositoriesAround(dir string) []string {
	roots, known := p.roots[dir]
	if known || dir == "" {
		return roots
	}
	if parent := filepath.Dir(dir); parent != dir {
		roots = p.repositoriesAround(parent)
	}
	if files.Exists(filepath.Join(dir, ".git")) {
		roots = append(slices.Clip(roots), dir)
	}
	if p.roots == nil {
		p.roots = map[string][]string{}
	}
	p.roots[dir] = roots
	return roots
}

// MayHaveProject tells, at little cost, whether a project file may have a rule for a command.
func (p *Policy) MayHaveProject(c cmdline.Command) bool {
	for _, dir := range foldersOf(c) {
		for _, root := range p.repositoriesAround(dir) {
			if files.Exists(filepath.Join(root, ProjectFile)) || files.Exists(p.memoOf(root)) {
				return true
			}
		}
	}
	return false
}

func (p *Policy) project(root string) project {
	if _, known := p.projects[root]; !known {
		if p.projects == nil {
			p.projects = map[string]project{}
		}
		p.projects[root] = p.load(root)
	}
	return p.projects[root]
}

func (p *Policy) load(root string) (loaded project) {
	path := filepath.Join(root, ProjectFile)
	text, err := files.ReadText(path)
	isThere := !errors.Is(err, fs.ErrNotExist)
	if err == nil {
		loaded.lists, loaded.problem = config.ParseProject(root, path, text)
	} else if isThere {
		loaded.problem = err
	}
	if committed := p.committed(root, isThere); len(committed) > 0 && !bytes.Equal(committed, text) {
		lists, _ := config.ParseProject(root, path+" as committed", committed)
		loaded.lists = loaded.lists.With(lists)
	}
	return loaded
}

// memoOf names the file that spares each command a question to git. Its first line
// is a stamp of HEAD, and the rest is the project file as HEAD has it.
func (p *Policy) memoOf(root string) string {
	if p.Dirs.State == "" {
		return ""
	}
	sum := fnv.New64a()
	sum.Write([]byte(root))
	return filepath.Join(p.Dirs.State, "projects", fmt.Sprintf("%016x", sum.Sum64()))
}

// committed returns the project file that HEAD has. It asks git only if there is a sign of one.
func (p *Policy) committed(root string, isThere bool) []byte {
	memo, err := files.ReadUpTo(p.memoOf(root), 2*files.MaxSize)
	gitDir := places.GitDir(root)
	if err != nil && !isThere && !indexMayHave(gitDir) {
		return nil
	}
	stamp := headStamp(gitDir)
	if text, current := bytes.CutPrefix(memo, stamp); current {
		return text
	}
	git := gitcmd.Git{Dir: root, Globals: []string{"--git-dir", gitDir}, Env: p.Env}
	var text []byte
	if blob := git.Line("cat-file", "blob", "HEAD:"+ProjectFile); blob != "" && len(blob) <= files.MaxSize {
		text = files.Decode([]byte(blob + "\n"))
	}
	if text == nil && !isThere {
		_ = os.Remove(p.memoOf(root))
	} else if p.Dirs.State != "" && files.MakePrivate(filepath.Dir(p.memoOf(root))) == nil {
		_ = files.WriteCache(p.memoOf(root), append(stamp, text...))
	}
	return text
}

// indexMayHave looks for the name among the first entries of git's index, which is sorted.
// An index may leave out what a name shares with the one before it.
func indexMayHave(gitDir string) bool {
	const enough = 32 << 10
	return bytes.Contains(files.Head(filepath.Join(gitDir, "index"), enough), []byte("tsh.toml\x00"))
}

// headStamp changes whenever HEAD moves. Without a reflog, the index tells.
func headStamp(gitDir string) (stamp []byte) {
	witnesses := []string{"HEAD", "logs/HEAD"}
	if !files.Exists(filepath.Join(gitDir, "logs/HEAD")) {
		witnesses = append(witnesses, "index", "reftable/tables.list")
	}
	for _, name := range witnesses {
		if info, err := os.Stat(filepath.Join(gitDir, name)); err == nil {
			stamp = fmt.Append(stamp, info.Size(), info.ModTime().UnixNano(), ";")
		}
	}
	return append(stamp, '\n')
}

// projectsIn returns the folders at or near the top of the doomed paths that have a project file.
func projectsIn(doomed []string) (roots []string) {
	const deepest, mostFolders = 3, 500
	level, looked := slices.DeleteFunc(slices.Clone(doomed), func(path string) bool { return !places.IsFolder(path) }), 0
	roots = slices.Clone(level)
	for depth := 0; depth < deepest && len(level) > 0; depth++ {
		var below []string
		for _, dir := range level {
			if looked++; looked > mostFolders || places.IsRebuildable(dir, fs.ModeDir) || filepath.Base(dir) == ".git" {
				continue
			}
			below = append(below, foldersIn(dir)...)
		}
		for _, dir := range below {
			if files.Exists(filepath.Join(dir, ProjectFile)) {
				roots = append(roots, dir)
			}
		}
		level = below
	}
	return roots
}

func foldersIn(dir string) (folders []string) {
	const mostEntries = 1000
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(mostEntries)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}
