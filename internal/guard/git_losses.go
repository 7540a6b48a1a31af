package guard

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/undo"
)

var (
	gitRmSyntax  = syntax{long: "force cached dry-run pathspec-from-file="}
	branchSyntax = syntax{valued: "u", long: "delete force move copy remotes"}
	plainSyntax  = syntax{long: "force"}
)

func gitLoses(c call) (loss undo.Loss) {
	r, command, row := c.repo()
	if row.discards != nil && !c.ForScript {
		loss = r.discarded(row.discards(r, command[1:]))
	}
	if row.loses != nil && (!c.ForScript || row.recursive) {
		loss.Add(row.loses(r, command[1:]))
	}
	if r.absent() {
		return undo.Loss{}
	}
	return loss
}

func (r *repo) inGit() undo.Repository {
	return undo.Repository{Dir: undo.Path(r.line("rev-parse", "--absolute-git-dir")), Root: undo.Path((&repo{guard: r.guard, dir: r.dir, globals: r.globals}).root())}
}

// folder is where git works, after any -C.
func (r *repo) folder() string { return filepath.Join(r.root(), r.line("rev-parse", "--show-prefix")) }

// discarded copies the files: git leaves those that it finds right, and they may be edited later.
func (r *repo) discarded(d discard) (loss undo.Loss) {
	if d.files || d.onlyIgnored {
		loss = items(r.inTheWay(d), true)
	}
	if !d.files && !d.index {
		return loss
	}
	root, staged := r.root(), map[string]bool{}
	for _, c := range r.lost(d) {
		if d.files {
			loss.Add(items([]string{filepath.Join(root, c.path)}, true))
		}
		// What is staged stays in the file too, unless that differs or goes as well.
		staged[c.path] = d.index && strings.IndexByte("MAT", c.staged) >= 0 && !c.hidden && !c.unmerged() && (d.files || c.unstaged != ' ')
	}
	if r.failure != "" && d.files && !strings.Contains(r.failure, "pathspec") && !strings.Contains(r.failure, "outside repository") {
		loss.Err = errors.New(r.failure)
	}
	if entries := r.stagedAmong(staged); entries != nil {
		lost := r.inGit()
		lost.Staged = entries
		loss.Git = append(loss.Git, lost)
	}
	return loss
}

func (r *repo) stagedAmong(paths map[string]bool) (staged []undo.Staged) {
	if len(paths) == 0 {
		return nil
	}
	for _, entry := range r.index() {
		if paths[entry.path] && entry.mode != submoduleMode {
			staged = append(staged, undo.Staged{Path: undo.Path(entry.path), Mode: entry.mode, Object: entry.object})
		}
	}
	return staged
}

func cleanLoses(r *repo, args []string) undo.Loss {
	paths := r.cleaned(cleanSyntax.parse(args))
	if len(paths) == 0 {
		return undo.Loss{}
	}
	folder := r.folder()
	for i, name := range paths {
		paths[i] = filepath.Join(folder, name)
	}
	return items(paths, false)
}

// Without -f, git rm refuses to lose anything itself.
func gitRm(_ *repo, args []string) discard {
	p := gitRmSyntax.parse(args)
	if !p.has("f", "force") || p.has("n", "dry-run") {
		return discard{}
	}
	return discard{options: p, files: !p.has("cached"), index: true, source: "HEAD", pathspecs: p.operands}
}

func gitRmLoses(r *repo, args []string) undo.Loss {
	if p := gitRmSyntax.parse(args); !p.has("cached", "n", "dry-run") && len(p.operands) > 0 {
		return items(r.submodules(p.operands), false)
	}
	return undo.Loss{}
}

// submodules returns the folders of those that are checked out.
func (r *repo) submodules(pathspecs []string) (folders []string) {
	for _, entry := range r.index(pathspecs...) {
		if entry.mode == submoduleMode {
			if folder := filepath.Join(r.root(), entry.path); files.Exists(filepath.Join(folder, ".git")) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func submoduleLoses(r *repo, args []string) (loss undo.Loss) {
	p := plainSyntax.parse(args)
	switch action, line := firstOr(p.operands, ""), strings.Join(args, " "); {
	case action == "deinit":
		return items(r.submodules(p.operands[1:]), false)
	case action == "update" && p.has("f", "force"),
		// git puts its own folder first on PATH, so the commands of foreach pass no shim.
		action == "foreach" && slices.ContainsFunc([]string{"reset", "clean", "checkout", "restore"}, func(word string) bool { return strings.Contains(line, word) }):
		for _, folder := range r.submodules(nil) {
			inner := &repo{guard: r.guard, dir: folder}
			loss.Add(inner.discarded(forced("", resetSyntax.parse([]string{"--recurse-submodules"}), "HEAD")))
			if strings.Contains(line, "clean") {
				loss.Add(items(slices.Clone(inner.untracked()), true))
			}
		}
	}
	return loss
}

func (r *repo) untracked() (paths []string) {
	for _, name := range r.list("ls-files", "-z", "--others", "--directory") {
		paths = append(paths, filepath.Join(r.dir, name))
	}
	return paths
}

// worktreeLoses keeps the worktree, git's record of it, and the objects that only this names.
func worktreeLoses(r *repo, args []string) (loss undo.Loss) {
	p := plainSyntax.parse(args)
	if len(p.operands) != 2 || p.operands[0] != "remove" {
		return loss
	}
	named := realPath(cmp.Or(r.folder(), r.dir), p.operands[1])
	list, _ := r.run("worktree", "list", "--porcelain")
	for line := range strings.Lines(list) {
		folder, found := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree ")
		if !found || folder != named && !strings.HasSuffix(folder, "/"+p.operands[1]) || isFolder(filepath.Join(folder, ".git")) {
			continue
		}
		inner, lost := &repo{guard: r.guard, dir: folder}, r.inGit()
		loss.Add(items([]string{folder, string(inner.inGit().Dir)}, false))
		lost.Objects = strings.Fields(inner.line("rev-parse", "--verify", "--quiet", "HEAD"))
		for _, part := range inner.discarded(discard{files: true, index: true, source: "HEAD"}).Git {
			for _, staged := range part.Staged {
				lost.Objects = append(lost.Objects, staged.Object)
			}
		}
		loss.Git = append(loss.Git, lost)
	}
	return loss
}

func (r *repo) refsLost(refs []undo.Ref) undo.Loss {
	if refs = slices.DeleteFunc(refs, func(ref undo.Ref) bool { return ref.Object == "" }); len(refs) == 0 {
		return undo.Loss{}
	}
	lost := r.inGit()
	lost.Refs = refs
	return undo.Loss{Git: []undo.Repository{lost}}
}

func stashLoses(r *repo, args []string) undo.Loss {
	operands := plainSyntax.parse(args).operands
	var objects string
	switch firstOr(operands, "") {
	case "clear":
		objects = r.line("stash", "list", "--format=%H")
	case "drop":
		name := firstOr(operands[1:], "0")
		if strings.Trim(name, "0123456789") == "" {
			name = "stash@{" + name + "}"
		}
		objects = r.line("rev-parse", "--verify", "--quiet", name)
	}
	var refs []undo.Ref
	for object := range strings.FieldsSeq(objects) {
		refs = append(refs, undo.Ref{Name: undo.StashRef, Object: object})
	}
	return r.refsLost(refs)
}

func branchLoses(r *repo, args []string) undo.Loss {
	p, forced := branchSyntax.parse(args), branchSyntax.parse(args).has("f", "force")
	var names []string
	switch {
	case p.has("r", "remotes") || len(p.operands) == 0:
	case p.has("D") || forced && p.has("d", "delete"):
		names = p.operands
	case p.has("M", "C") || forced && p.has("m", "move", "c", "copy"):
		// The branch that is overwritten, unless that is only renamed to itself.
		if last := p.operands[len(p.operands)-1]; last != r.line("branch", "--show-current") {
			names = []string{last}
		}
	}
	var refs []undo.Ref
	for _, name := range names {
		refs = append(refs, undo.Ref{Name: undo.Path("refs/heads/" + name), Object: r.line("rev-parse", "--verify", "--quiet", "refs/heads/"+name)})
	}
	return r.refsLost(refs)
}
