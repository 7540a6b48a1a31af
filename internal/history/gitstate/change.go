package gitstate

import (
	"maps"
	"slices"
	"strings"
)

// Move is a ref that names something else. From or To is "" where it is not there.
// For Head they are a branch or a commit, and for a stash the one that came or went.
type Move struct{ Name, From, To string }

// Head is the Name of HEAD's Move.
const Head = "HEAD"

// IsRemote reports whether the ref only follows another repository's.
func (m Move) IsRemote() bool { return strings.HasPrefix(m.Name, "refs/remotes/") }

// IsStash reports whether a stash has come or gone.
func (m Move) IsStash() bool { return m.Name == stashRef }

// Key is the same for all moves of one thing.
func (m Move) Key() string {
	if m.IsStash() {
		return m.Name + m.From + m.To
	}
	return m.Name
}

// Moves returns the refs that differ from one state to a later one.
// A branch that another worktree has checked out is that one's business.
func Moves(before, after *State) (moves []Move) {
	if before.head() != after.head() {
		moves = append(moves, Move{Head, before.head(), after.head()})
	}
	all := maps.Clone(before.Refs)
	maps.Copy(all, after.Refs)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if before.Refs[name] != after.Refs[name] && !after.Elsewhere[name] {
			moves = append(moves, Move{name, before.Refs[name], after.Refs[name]})
		}
	}
	for _, stash := range slices.Backward(before.Stashes) {
		if !slices.Contains(after.Stashes, stash) {
			moves = append(moves, Move{stashRef, stash, ""})
		}
	}
	for _, stash := range after.Stashes {
		if !slices.Contains(before.Stashes, stash) {
			moves = append(moves, Move{stashRef, "", stash})
		}
	}
	return moves
}

// Join returns the moves of two times as one. A ref that somebody else has moved in between keeps only the later move.
func Join(earlier, later []Move) []Move {
	joined := slices.Clone(later)
	for _, m := range earlier {
		switch at := slices.IndexFunc(joined, func(other Move) bool { return other.Key() == m.Key() }); {
		case at < 0:
			joined = append(joined, m)
		case joined[at].From == m.To:
			joined[at].From = m.From
		}
	}
	return slices.DeleteFunc(joined, func(m Move) bool { return m.From == m.To })
}

// valueIn returns what the move's ref names in a state.
func (m Move) valueIn(s *State) string {
	switch {
	case m.Name == Head:
		return s.head()
	case !m.IsStash():
		return s.Refs[m.Name]
	case slices.Contains(s.Stashes, m.From+m.To):
		return m.From + m.To
	}
	return ""
}

// HasOtherStaged reports whether two states differ in what is staged.
func HasOtherStaged(a, b *State) bool { return a.stagedText != b.stagedText }
