package undo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/names"
)

// Repository is what a command loses inside git. Its objects are kept as a pack,
// outside the repository, which gets no ref and can collect its garbage.
type Repository struct {
	Dir    Path     `json:"dir"`  // git's own folder
	Root   Path     `json:"root"` // the work tree; empty for a bare repository
	Refs   []Ref    `json:"refs,omitempty"`
	Staged []Staged `json:"staged,omitempty"`
	// Objects are kept too, for files that name them.
	Objects []string `json:"objects,omitempty"`
}

// StashRef is the name of each stash.
const StashRef = "refs/stash"

// Ref is a branch or a stash.
type Ref struct {
	Name   Path   `json:"name"`
	Object string `json:"object"`
}

// Staged is an entry of the index. The path is from the root.
type Staged struct {
	Path   Path   `json:"path"`
	Mode   string `json:"mode"`
	Object string `json:"object"`
}

// paths names the refs and the staged files, but for those among known.
func (r Repository) paths(known []string) (paths []string) {
	for _, ref := range r.Refs {
		paths = append(paths, r.refPath(ref))
	}
	listed := map[string]bool{}
	for _, path := range known {
		listed[path] = true
	}
	for _, staged := range r.Staged {
		if path := r.filePath(staged); !listed[path] {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths)
}

func (r Repository) refPath(ref Ref) string   { return filepath.Join(string(r.Dir), string(ref.Name)) }
func (r Repository) filePath(s Staged) string { return filepath.Join(string(r.Root), string(s.Path)) }

func (s *Store) git(r Repository, args ...string) *exec.Cmd {
	cmd := exec.Command(s.Git(), append([]string{"--git-dir", string(r.Dir), "--literal-pathspecs"}, args...)...)
	cmd.Dir = string(cmp.Or(r.Root, r.Dir))
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_WORK_TREE=") || strings.HasPrefix(entry, "GIT_INDEX_FILE=")
	})
	return cmd
}

// run returns git's first complaint as the error.
func run(cmd *exec.Cmd) error {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		complaint, _, _ := strings.Cut(stderr.String(), "\n")
		return errors.New("git: " + names.Show(cmp.Or(complaint, err.Error())))
	}
	return nil
}

func (s *Store) ask(r Repository, args ...string) string {
	out, _ := s.git(r, args...).Output()
	return strings.TrimSuffix(string(out), "\n")
}

// pack saves all that the lost objects lead to, but for what HEAD has.
func (k *keeper) pack(r Repository, to string) error {
	wanted := slices.Clone(r.Objects)
	for _, ref := range r.Refs {
		wanted = append(wanted, ref.Object)
	}
	for _, staged := range r.Staged {
		wanted = append(wanted, staged.Object)
	}
	if head := k.store.ask(r, "rev-parse", "--verify", "--quiet", "HEAD"); head != "" {
		wanted = append(wanted, "^"+head)
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	cmd := k.store.git(r, "pack-objects", "--revs", "--stdout", "--quiet")
	cmd.Stdin, cmd.Stdout = strings.NewReader(strings.Join(wanted, "\n")+"\n"), file
	if err := run(cmd); err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return k.count(info.Size())
}

// missing returns the part of r that the repository lacks now, and what stands in its place.
func (s *Store) missing(r Repository) (lacks, has Repository) {
	lacks, has = Repository{Dir: r.Dir, Root: r.Root}, Repository{Dir: r.Dir, Root: r.Root}
	for _, ref := range r.Refs {
		if ref.Name == StashRef {
			if !strings.Contains(s.ask(r, "log", "--walk-reflogs", "--format=%H", StashRef, "--"), ref.Object) {
				lacks.Refs = append(lacks.Refs, ref)
			}
		} else if now := s.ask(r, "rev-parse", "--verify", "--quiet", string(ref.Name)); now != ref.Object {
			if lacks.Refs = append(lacks.Refs, ref); now != "" {
				has.Refs = append(has.Refs, Ref{ref.Name, now})
			}
		}
	}
	if len(r.Staged) == 0 {
		return lacks, has
	}
	index := map[Path]Staged{}
	for line := range strings.SplitSeq(s.ask(r, "ls-files", "--stage", "-z"), "\x00") {
		if info, path, _ := strings.Cut(line, "\t"); len(strings.Fields(info)) == 3 {
			index[Path(path)] = Staged{Path(path), strings.Fields(info)[0], strings.Fields(info)[1]}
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

// With --to, a branch or a stash becomes a folder of its files, and a staged file NAME.staged.
func (p *Plan) refTarget(ref Ref) string {
	return filepath.Join(p.to, fmt.Sprintf("%s-%.8s", filepath.Base(string(ref.Name)), ref.Object))
}

func (p *Plan) stagedTarget(r Repository, s Staged) string {
	return p.target(r.filePath(s)) + ".staged"
}

func (p *Plan) planGit(r Repository) {
	if p.to == "" {
		lacks, has := p.store.missing(r)
		if p.Restored = append(p.Restored, lacks.paths(p.Restored)...); len(has.Refs)+len(has.Staged) > 0 {
			p.InTheWay.Git = append(p.InTheWay.Git, has)
		}
		return
	}
	for _, ref := range r.Refs {
		p.Restored = append(p.Restored, p.refTarget(ref))
	}
	for _, staged := range r.Staged {
		p.Restored = append(p.Restored, p.stagedTarget(r, staged))
	}
}

func (p *Plan) restoreGit(r Repository, pack string) error {
	file, err := os.Open(pack)
	if err != nil {
		return err
	}
	defer file.Close()
	s := p.store
	unpack := s.git(r, "unpack-objects", "-q")
	unpack.Stdin = file
	if err := run(unpack); err != nil {
		return fmt.Errorf("cannot bring git's objects back into %s: %w", names.Show(string(r.Dir)), err)
	}
	if p.to != "" {
		return p.exportGit(r)
	}
	lacks, _ := s.missing(r)
	for _, ref := range slices.Backward(lacks.Refs) {
		args := []string{"branch", "--force", "--", strings.TrimPrefix(string(ref.Name), "refs/heads/"), ref.Object}
		if ref.Name == StashRef {
			args = []string{"stash", "store", "--message", s.ask(r, "log", "-1", "--format=%s", ref.Object), ref.Object}
		}
		err = errors.Join(err, run(s.git(r, args...)))
	}
	if len(lacks.Staged) == 0 {
		return err
	}
	var lines bytes.Buffer
	for _, staged := range lacks.Staged {
		fmt.Fprintf(&lines, "%s %s\t%s\x00", staged.Mode, staged.Object, staged.Path)
	}
	stage := s.git(r, "update-index", "-z", "--index-info")
	stage.Stdin = &lines
	return errors.Join(err, run(stage))
}

// exportGit writes only files that are not there yet.
func (p *Plan) exportGit(r Repository) (err error) {
	for _, ref := range r.Refs {
		dir := p.refTarget(ref)
		if failed := errors.Join(os.MkdirAll(p.to, 0o777), os.Mkdir(dir, 0o777)); failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		// A stash has its untracked files in a third parent.
		for _, tree := range []string{ref.Object, p.store.ask(r, "rev-parse", "--verify", "--quiet", ref.Object+"^3")} {
			if index := filepath.Join(dir, ".agentsh-index"); tree != "" {
				checkout := p.store.git(r, "--work-tree", dir, "read-tree", "--reset", "-u", tree)
				checkout.Env = append(checkout.Env, "GIT_INDEX_FILE="+index)
				err = errors.Join(err, run(checkout), os.Remove(index))
			}
		}
	}
	for _, staged := range r.Staged {
		path := p.stagedTarget(r, staged)
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		file, failed := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if failed == nil {
			show := p.store.git(r, "cat-file", "blob", staged.Object)
			show.Stdout = file
			failed = errors.Join(run(show), file.Close())
		}
		err = errors.Join(err, failed)
	}
	return err
}
