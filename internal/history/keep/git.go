package keep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// A repository's lost objects are kept as a pack, outside the repository, which gets
// no ref and can collect its garbage.

// gitPaths names the refs and the staged files, but for those among known.
func gitPaths(r effect.Repository, known []string) (paths []string) {
	for _, ref := range r.Refs {
		paths = append(paths, filepath.Join(string(r.Dir), string(ref.Name)))
	}
	listed := map[string]bool{}
	for _, path := range known {
		listed[path] = true
	}
	for _, staged := range r.Staged {
		if path := stagedPath(r, staged); !listed[path] {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths)
}

func stagedPath(r effect.Repository, s effect.Staged) string {
	return filepath.Join(string(r.Root), string(s.Path))
}

// gitIn returns a git for the repository, whichever one the environment names.
func gitIn(r effect.Repository, moreEnv ...string) *gitcmd.Git {
	return &gitcmd.Git{
		Dir:     string(cmp.Or(r.Root, r.Dir)),
		Globals: []string{"--git-dir", string(r.Dir), "--literal-pathspecs"},
		Env:     append(withoutRepository(os.Environ()), moreEnv...),
	}
}

func withoutRepository(environ []string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, name)
	})
}

// pack saves all that the lost objects lead to, but for what HEAD has, and returns its size.
func pack(r effect.Repository, to string) (size int64, err error) {
	git, wanted := gitIn(r), slices.Clone(r.Objects)
	for _, ref := range r.Refs {
		wanted = append(wanted, ref.Object)
	}
	for _, staged := range r.Staged {
		wanted = append(wanted, staged.Object)
	}
	if head := git.Line("rev-parse", "--verify", "--quiet", "HEAD"); head != "" {
		wanted = append(wanted, "^"+head)
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if err := git.Run(strings.NewReader(strings.Join(wanted, "\n")+"\n"), file, "pack-objects", "--revs", "--stdout", "--quiet"); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekEnd)
}

// missing returns the part of r that the repository lacks now, and what stands in its place.
func missing(r effect.Repository) (lacks, has effect.Repository) {
	git := gitIn(r)
	lacks = effect.Repository{Dir: r.Dir, Root: r.Root}
	has = lacks
	for _, ref := range r.Refs {
		if ref.Name == effect.StashRef {
			if !strings.Contains(git.Line("log", "--walk-reflogs", "--format=%H", effect.StashRef, "--"), ref.Object) {
				lacks.Refs = append(lacks.Refs, ref)
			}
		} else if now := git.Line("rev-parse", "--verify", "--quiet", string(ref.Name)); now != ref.Object {
			if lacks.Refs = append(lacks.Refs, ref); now != "" {
				has.Refs = append(has.Refs, effect.Ref{Name: ref.Name, Object: now})
			}
		}
	}
	if len(r.Staged) == 0 {
		return lacks, has
	}
	index := map[effect.Path]effect.Staged{}
	for line := range strings.SplitSeq(git.Line("ls-files", "--stage", "-z"), "\x00") {
		if info, path, _ := strings.Cut(line, "\t"); len(strings.Fields(info)) == 3 {
			index[effect.Path(path)] = effect.Staged{Path: effect.Path(path), Mode: strings.Fields(info)[0], Object: strings.Fields(info)[1]}
		}
	}
	for _, staged := range r.Staged {
		if now, tracked := index[staged.Path]; now != staged {
			if lacks.Staged = append(lacks.Staged, staged); tracked {
				has.Staged = append(has.Staged, now)
			}
		}
	}
	return lacks, has
}

// GitPart is what an entry holds of one repository, and that is not in it now.
type GitPart struct {
	// Paths name the refs and the staged files, or where they are to be written.
	Paths []string
	// Displaces is what stands in their place.
	Displaces effect.Repository

	repository effect.Repository
	pack       string
	// to, if not empty, is the folder that gets them, and moved tells where in it a file of the work tree goes.
	to    string
	moved func(path string) string
}

// GitPart returns that of the entry's repository with this index.
func (e *Entry) GitPart(index int) *GitPart {
	r := e.Git[index]
	lacks, has := missing(r)
	p := &GitPart{Paths: gitPaths(lacks, nil), Displaces: has, repository: r, pack: e.packOf(index)}
	if len(p.Paths) == 0 && lacksAny(r) {
		p.Paths = []string{filepath.Join(string(r.Dir), "objects")}
	}
	return p
}

// lacksAny reports whether the repository has lost an object that no ref names, such as one of a worktree's index.
func lacksAny(r effect.Repository) bool {
	if len(r.Objects) == 0 {
		return false
	}
	out, err := gitIn(r).AskWith(strings.Join(r.Objects, "\n")+"\n", "cat-file", "--batch-check")
	return err != nil || strings.Contains(out, " missing")
}

// GitExport is GitPart for another folder. There a branch or a stash becomes a folder of its files, and a staged file NAME.staged.
func (e *Entry) GitExport(index int, to string, moved func(path string) string) *GitPart {
	p := &GitPart{repository: e.Git[index], pack: e.packOf(index), to: to, moved: moved}
	for _, ref := range p.repository.Refs {
		p.Paths = append(p.Paths, p.refTarget(ref))
	}
	for _, staged := range p.repository.Staged {
		p.Paths = append(p.Paths, p.stagedTarget(p.repository, staged))
	}
	return p
}

func (p *GitPart) refTarget(ref effect.Ref) string {
	return filepath.Join(p.to, fmt.Sprintf("%s-%.8s", filepath.Base(string(ref.Name)), ref.Object))
}

func (p *GitPart) stagedTarget(r effect.Repository, s effect.Staged) string {
	return p.moved(stagedPath(r, s)) + ".staged"
}

// Put brings all of the part back.
func (p *GitPart) Put() error {
	r := p.repository
	file, err := os.Open(p.pack)
	if err != nil {
		return err
	}
	defer file.Close()
	git := gitIn(r)
	if err := git.Run(file, nil, "unpack-objects", "-q"); err != nil {
		return fmt.Errorf("cannot bring git's objects back into %s: %w", names.Show(string(r.Dir)), err)
	}
	if p.to != "" {
		return p.exportGit(r)
	}
	lacks, _ := missing(r)
	for _, ref := range slices.Backward(lacks.Refs) {
		args := []string{"branch", "--force", "--", strings.TrimPrefix(string(ref.Name), "refs/heads/"), ref.Object}
		if git.Line("symbolic-ref", "--quiet", "HEAD") == string(ref.Name) {
			// The branch is checked out, as after `git checkout -B`. This stops at any change in its way.
			args = []string{"reset", "--quiet", "--keep", ref.Object}
		}
		if ref.Name == effect.StashRef {
			args = []string{"stash", "store", "--message", git.Line("log", "-1", "--format=%s", ref.Object), ref.Object}
		}
		err = errors.Join(err, git.Run(nil, nil, args...))
	}
	if len(lacks.Staged) == 0 {
		return err
	}
	var lines bytes.Buffer
	for _, staged := range lacks.Staged {
		fmt.Fprintf(&lines, "%s %s\t%s\x00", staged.Mode, staged.Object, staged.Path)
	}
	return errors.Join(err, git.Run(&lines, nil, "update-index", "-z", "--index-info"))
}

// exportGit writes only files that are not there yet.
func (p *GitPart) exportGit(r effect.Repository) (err error) {
	git := gitIn(r)
	for _, ref := range r.Refs {
		dir := p.refTarget(ref)
		if failed := errors.Join(os.MkdirAll(p.to, 0o777), os.Mkdir(dir, 0o777)); failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		// A stash has its untracked files in a third parent.
		for _, tree := range []string{ref.Object, git.Line("rev-parse", "--verify", "--quiet", ref.Object+"^3")} {
			if index := filepath.Join(dir, ".agentsh-index"); tree != "" {
				failed := gitIn(r, "GIT_INDEX_FILE="+index).Run(nil, nil, "--work-tree", dir, "read-tree", "--reset", "-u", tree)
				err = errors.Join(err, failed, os.Remove(index))
			}
		}
	}
	for _, staged := range r.Staged {
		path := p.stagedTarget(r, staged)
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		file, failed := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if failed == nil {
			failed = errors.Join(git.Run(nil, file, "cat-file", "blob", staged.Object), file.Close())
		}
		err = errors.Join(err, failed)
	}
	return err
}

// UnpackInto gives the repository of a work tree back the objects that the entry holds of it, and no ref.
func (e *Entry) UnpackInto(root string) {
	for i, r := range e.Git {
		if file, err := os.Open(e.packOf(i)); err == nil {
			if string(r.Root) == root {
				_ = gitIn(r).Run(file, nil, "unpack-objects", "-q")
			}
			_ = file.Close()
		}
	}
}
