package gitstate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// Reversal is the plan for taking some moves back, and with them what was staged meanwhile. Nothing in it pushes.
type Reversal struct {
	root string
	now  *State
	// Back are the moves that can be reversed, since their refs are still where those left them. Stuck are the others.
	Back, Stuck []Move
	// index has the lines that each path is to get. It is empty for a path that is to go.
	index map[string][]string
}

// Reverse plans that for the repository at root, which is in the state now.
func Reverse(root string, now *State, moves []Move) *Reversal {
	r := &Reversal{root: root, now: now}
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
	maps.Copy(index, s.Staged)
	return index, nil
}

// ChangesIndex reports whether Apply does.
func (r *Reversal) ChangesIndex() bool { return len(r.index) > 0 }

const reason = "agentsh: taken back"

// Apply changes no file of the work tree, and runs no hook.
func (r *Reversal) Apply() error {
	run := func(input string, args ...string) error {
		return gitcmd.RunInert(r.root, time.Time{}, strings.NewReader(input), nil, args...)
	}
	// The index goes first: a lock that another git holds then stops all of it.
	if r.ChangesIndex() {
		if err := run(r.indexInfo(), "update-index", "-z", "--index-info"); err != nil {
			return err
		}
	}
	// A ref is deleted before another takes its name as a folder's, and each only if it is where it was seen.
	var deletions, updates string
	var errs []error
	for _, m := range r.Back {
		switch {
		case m.Name == Head || m.IsStash():
		case m.From == "":
			deletions += fmt.Sprintf("delete %s %s\n", m.Name, m.To)
		case m.To == "":
			updates += fmt.Sprintf("create %s %s\n", m.Name, m.From)
		default:
			updates += fmt.Sprintf("update %s %s %s\n", m.Name, m.From, m.To)
		}
	}
	for _, orders := range []string{deletions, updates} {
		if orders != "" {
			errs = append(errs, run(orders, "update-ref", "-m", reason, "--no-deref", "--stdin"))
		}
	}
	for _, m := range r.Back {
		switch {
		case m.Name == Head && strings.HasPrefix(m.From, "refs/"):
			errs = append(errs, run("", "symbolic-ref", "-m", reason, Head, m.From))
		case m.Name == Head:
			errs = append(errs, run("", "update-ref", "-m", reason, "--no-deref", Head, m.From))
		case m.IsStash() && m.From != "":
			errs = append(errs, run("", "stash", "store", "--message", Subjects(r.root, m.From)[m.From].Subject, m.From))
		case m.IsStash():
			errs = append(errs, r.dropStash(m.To))
		}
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
			fmt.Fprintf(&text, "%s\t%s\x00", line, path)
		}
	}
	return text.String()
}

func (r *Reversal) idLength() int {
	const ofSHA1, ofSHA256 = 40, 64
	if format, _ := gitcmd.AskInert(r.root, time.Time{}, "rev-parse", "--show-object-format"); strings.HasPrefix(format, "sha256") {
		return ofSHA256
	}
	return ofSHA1
}

func (r *Reversal) dropStash(stash string) error {
	all, err := gitcmd.AskInert(r.root, time.Time{}, "rev-list", "--walk-reflogs", stashRef, "--")
	at := slices.Index(strings.Fields(all), stash)
	if err != nil || at < 0 {
		return err
	}
	return gitcmd.RunInert(r.root, time.Time{}, nil, nil, "stash", "drop", "--quiet", fmt.Sprintf("stash@{%d}", at))
}
