package gitstate

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/places"
)

// Reversal is the plan for taking some moves back, and with them what was staged meanwhile. Nothing in it pushes.
type Reversal struct {
	root        string
	before, now *State
	// Back are the moves that can be reversed, since their refs are still where those left them. Stuck are the others.
	Back, Stuck []Move
	// index has the lines that each path is to get. It is empty for a path that is to go.
	index map[string][]string
}

// Reverse plans a Reversal for the repository at root, which is in the state now.
// before is the state before the moves.
func Reverse(root string, before, now *State, moves []Move) *Reversal {
	r := &Reversal{root: root, before: before, now: now}
	for _, m := range moves {
		switch value := m.valueIn(now); {
		case m.IsRemote(), value == m.From:
		case value != m.To, now.Elsewhere[m.Name], m.Name == Head && now.Elsewhere[m.From]:
			r.Stuck = append(r.Stuck, m)
		default:
			r.Back = append(r.Back, m)
		}
	}
	// HEAD does not leave a branch that has gone on, and a branch that stays checked out is not deleted.
	if slices.ContainsFunc(r.Stuck, func(m Move) bool { return m.Name == now.Branch }) {
		r.stick(func(m Move) bool { return m.Name == Head })
	}
	// Nor does it return to one that has moved or gone since, which would not fit the files.
	if r.commit() != before.Commit {
		r.stick(func(m Move) bool { return m.Name == Head })
	}
	r.stick(func(m Move) bool { return m.Name == now.Branch && m.From == "" && r.isStuck(Head) })
	return r
}

func (r *Reversal) isStuck(name string) bool {
	return slices.ContainsFunc(r.Stuck, func(m Move) bool { return m.Name == name })
}

func (r *Reversal) stick(isStuck func(Move) bool) {
	var back []Move
	for _, m := range r.Back {
		if isStuck(m) {
			r.Stuck = append(r.Stuck, m)
		} else {
			back = append(back, m)
		}
	}
	r.Back = back
}

// branch returns what HEAD names afterwards.
func (r *Reversal) branch() string {
	if at := slices.IndexFunc(r.Back, func(m Move) bool { return m.Name == Head }); at >= 0 {
		return r.Back[at].From
	}
	return r.now.head()
}

// commit returns the one that is checked out afterwards.
func (r *Reversal) commit() string {
	branch := r.branch()
	if at := slices.IndexFunc(r.Back, func(m Move) bool { return m.Name == branch }); at >= 0 {
		return r.Back[at].From
	}
	if strings.HasPrefix(branch, "refs/") {
		return r.now.Refs[branch]
	}
	return branch
}

// Unstage adds the index: each path that is staged as it was in after becomes as it was in before.
// It does nothing unless before's commit is checked out afterwards. Its objects must be in the repository.
func (r *Reversal) Unstage(before, after *State) error {
	isSameHead := before.Commit == after.Commit
	if r.commit() != before.Commit || (isSameHead && !HasOtherStaged(before, after)) {
		return nil
	}
	was, err := r.indexOf(before)
	left, leftErr := r.indexOf(after)
	now, nowErr := r.indexOf(r.now)
	if err = errors.Join(err, leftErr, nowErr); err != nil {
		return err
	}
	r.index = map[string][]string{}
	for _, index := range []map[string][]string{was, left} {
		for path := range index {
			if !slices.Equal(was[path], left[path]) && slices.Equal(now[path], left[path]) {
				r.index[path] = was[path]
			}
		}
	}
	return nil
}

func (r *Reversal) indexOf(s *State) (map[string][]string, error) {
	index := map[string][]string{}
	if s.Commit != "" {
		tree, err := gitcmd.AskInert(r.root, time.Time{}, "ls-tree", "-r", "-z", "--full-tree", s.Commit)
		if err != nil {
			return nil, err
		}
		for _, item := range gitcmd.Items(tree) {
			about, path, _ := strings.Cut(item, "\t")
			words := strings.Fields(about)
			index[path] = []string{words[0] + " " + words[2] + " 0"}
		}
	}
	maps.Copy(index, s.staged())
	return index, nil
}

// ChangesIndex reports whether Apply does.
func (r *Reversal) ChangesIndex() bool { return len(r.index) > 0 }

const reason = "agentsh: taken back"

func (r *Reversal) run(input string, args ...string) error {
	return gitcmd.RunInert(r.root, time.Time{}, strings.NewReader(input), nil, args...)
}

// Apply changes no file of the work tree, and runs no hook. It stops at the first failure.
func (r *Reversal) Apply() error {
	if lock := filepath.Join(places.GitDir(r.root), "index.lock"); r.ChangesIndex() && files.Exists(lock) {
		return errors.New("another git holds index.lock")
	}
	for _, step := range []func() error{r.moveRefs, r.moveHead, r.stage, r.intend, r.moveStashes} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// moveRefs does all or nothing, and moves each only if it is where it was seen.
func (r *Reversal) moveRefs() error {
	var first, rest string
	for _, m := range r.Back {
		// git cannot give a name to a folder of refs in the transaction that takes it from a ref, or the reverse.
		isInTheWay := slices.ContainsFunc(r.Back, func(other Move) bool {
			return strings.HasPrefix(other.Name, m.Name+"/") || strings.HasPrefix(m.Name, other.Name+"/")
		})
		switch {
		case m.Name == Head || m.IsStash():
		case m.From == "" && isInTheWay:
			first += fmt.Sprintf("delete %s %s\n", m.Name, m.To)
		case m.From == "":
			rest += fmt.Sprintf("delete %s %s\n", m.Name, m.To)
		case m.To == "":
			rest += fmt.Sprintf("create %s %s\n", m.Name, m.From)
		default:
			rest += fmt.Sprintf("update %s %s %s\n", m.Name, m.From, m.To)
		}
	}
	for _, orders := range []string{first, rest} {
		if orders == "" {
			continue
		}
		if err := r.run(orders, "update-ref", "-m", reason, "--no-deref", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reversal) moveHead() error {
	switch target := r.branch(); {
	case target == r.now.head():
		return nil
	case strings.HasPrefix(target, "refs/"):
		return r.run("", "symbolic-ref", "-m", reason, Head, target)
	default:
		return r.run("", "update-ref", "-m", reason, "--no-deref", Head, target)
	}
}

// stage keeps the marks by which git overlooks a file, as in a sparse checkout.
func (r *Reversal) stage() error {
	if !r.ChangesIndex() {
		return nil
	}
	marks := marksIn(r.root)
	if err := r.run(r.indexInfo(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	hasRules := files.Exists(filepath.Join(places.GitDir(r.root), SparseRules))
	isSparse := hasRules && slices.Contains(slices.Collect(maps.Values(marks)), skipped)
	paths := map[string]string{}
	for path, lines := range r.index {
		mark, wasThere := marks[path]
		if !wasThere && isSparse && !files.Exists(filepath.Join(r.root, path)) {
			mark = skipped
		}
		if mark != "" && len(lines) == 1 {
			paths[mark] += path + "\x00"
		}
	}
	for mark, list := range paths {
		if err := r.run(list, "update-index", "-z", mark, "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// intend does again what `git add -N` did. git needs the file for that, so one that is gone stays staged as empty.
func (r *Reversal) intend() error {
	var paths, patterns string
	for path, lines := range r.index {
		isIntended := len(lines) == 1 && strings.HasSuffix(lines[0], onlyIntended)
		inTree := filepath.Join(r.root, path)
		if isIntended && files.Exists(inTree) && !places.IsFolder(inTree) {
			paths += path + "\x00"
			patterns += ":(literal)" + path + "\x00"
		}
	}
	if paths == "" {
		return nil
	}
	if err := r.run(paths, "update-index", "-z", "--force-remove", "--stdin"); err != nil {
		return err
	}
	return r.run(patterns, "add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
}

// SparseRules is the file of git's own folder that says which paths a sparse checkout has.
const SparseRules = "info/sparse-checkout"

const skipped = "--skip-worktree"

// marksIn returns, for each path of the index, the option that sets its mark, or "".
func marksIn(root string) map[string]string {
	marks := map[string]string{}
	all, _ := gitcmd.AskInert(root, time.Time{}, "ls-files", "-v", "-z")
	for _, item := range gitcmd.Items(all) {
		letter, path, _ := strings.Cut(item, " ")
		marks[path] = map[string]string{"S": skipped, "s": skipped, "h": "--assume-unchanged"}[letter]
	}
	return marks
}

// FitMarksToFiles is for a sparse checkout whose rules and files have been put back:
// git looks again at each file that is there. isSparse makes it overlook those that are not.
func FitMarksToFiles(root string, isSparse bool) error {
	paths := map[string]string{}
	for path, mark := range marksIn(root) {
		switch isThere := files.Exists(filepath.Join(root, path)); {
		case isThere && mark == skipped:
			paths["--no-skip-worktree"] += path + "\x00"
		case !isThere && isSparse && mark == "":
			paths[skipped] += path + "\x00"
		}
	}
	var errs []error
	for option, list := range paths {
		args := []string{"update-index", "-z", option, "--stdin"}
		errs = append(errs, gitcmd.RunInert(root, time.Time{}, strings.NewReader(list), nil, args...))
	}
	return errors.Join(errs...)
}

func (r *Reversal) indexInfo() string {
	var text strings.Builder
	nothing := "0 " + strings.Repeat("0", r.idLength())
	paths := slices.Sorted(maps.Keys(r.index))
	// Each is removed first, which also takes the versions of a conflict.
	for _, path := range paths {
		fmt.Fprintf(&text, "%s\t%s\x00", nothing, path)
	}
	for _, path := range paths {
		for _, line := range r.index[path] {
			fmt.Fprintf(&text, "%s\t%s\x00", strings.TrimSuffix(line, onlyIntended), path)
		}
	}
	return text.String()
}

func (r *Reversal) idLength() int {
	const ofSHA1, ofSHA256 = 40, 64
	format, _ := gitcmd.AskInert(r.root, time.Time{}, "rev-parse", "--show-object-format")
	if strings.HasPrefix(format, "sha256") {
		return ofSHA256
	}
	return ofSHA1
}
