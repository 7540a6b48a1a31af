package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/gitstate"
)

// gitChange is what has become of a repository's state in some time.
type gitChange struct {
	before, after *checkpoint.GitState
	moves         []gitstate.Move
	// spared are the files in git's folder that stay as they are.
	spared []string
}

// gitAt returns the state at a checkpoint, or for nil the present one. It is nil where that is not known.
func (v *view) gitAt(step *checkpoint.Step) *checkpoint.GitState {
	var key checkpoint.Hash
	switch {
	case step == nil && v.standingOf(v.project) != isThere:
		return nil
	case step != nil && (v.isFromAbove(step) || step.Git == key):
		return nil
	case step != nil:
		key = step.Git
	}
	if state, isKnown := v.gitStates[key]; isKnown {
		return state
	}
	if v.gitStates == nil {
		v.gitStates = map[checkpoint.Hash]*checkpoint.GitState{}
	}
	if step == nil {
		v.gitStates[key] = v.Checkpoints.GitNow(v.project)
	} else {
		v.gitStates[key] = v.Checkpoints.GitOf(step)
	}
	return v.gitStates[key]
}

// ofGit stands for any change of git's state, when its author is sought.
var ofGit = checkpoint.Change{Path: ".git", After: checkpoint.Entry{Kind: checkpoint.File}}

// isSignOfGit is true of the change that says only that something has happened in .git.
func isSignOfGit(c checkpoint.Change) bool { return c.Path == ".git" && c.IsGitAtWork() }

// git returns the row's own change, which may be empty. It is nil if a state is not known.
func (r *Row) git() *gitChange {
	change := &gitChange{}
	for _, s := range r.spans {
		if !r.owns(s, ofGit) || (s.to != nil && s.to.Git == s.from.Git && r.view.gitAt(s.from) != nil) {
			continue
		}
		before, after := r.view.gitAt(s.from), r.view.gitAt(s.to)
		if before == nil || after == nil {
			return nil
		}
		change.moves = gitstate.Join(gitstate.Moves(before.State, after.State), change.moves)
		change.before, change.after = before, cmp.Or(change.after, after)
	}
	return change
}

// files returns the names of those in git's folder that have changed, each folder before what it holds.
func (c *gitChange) files() (changed []string) {
	if c.before == nil {
		return nil
	}
	for _, state := range []*checkpoint.GitState{c.before, c.after} {
		for name := range state.Files {
			if !c.before.Files[name].IsLike(c.after.Files[name]) && !slices.Contains(c.spared, name) {
				changed = append(changed, name)
			}
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func (c *gitChange) hasStaged() bool {
	isSameCommit := c.before != nil && c.before.Commit == c.after.Commit
	return isSameCommit && gitstate.HasOtherStaged(c.before.State, c.after.State)
}

// GitEvent is one thing that has happened to a repository.
type GitEvent struct {
	// Verb is commit, checkout, new, moved, deleted, stashed, dropped, pushed, fetched, changed or began.
	Verb string `json:"verb"`
	// Name is the ref's, or the file's. From and To are objects, and for checkout what HEAD named.
	Name    string `json:"name"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// Words returns it for the log.
func (e GitEvent) Words() string {
	short := gitstate.Short
	switch e.Verb {
	case "commit":
		return strings.TrimSpace(short(e.To) + " " + e.Subject)
	case "checkout":
		return short(e.To)
	case "moved":
		return short(e.Name) + " to " + short(e.To)
	case "stashed", "dropped":
		return short(e.From + e.To)
	case "changed", "began":
		return e.Name
	}
	return short(e.Name)
}

// GitEvents returns what the row has done to the repository.
// isKnown is false where a checkpoint lacks git's state.
func (r *Row) GitEvents() (events []GitEvent, isKnown bool) {
	change := r.git()
	if change == nil || change.before == nil {
		return nil, change != nil
	}
	root := r.view.project.Path
	for _, m := range change.moves {
		e := GitEvent{Verb: r.verbOf(m, change), Name: m.Name, From: m.From, To: m.To}
		// A branch that is made and then committed to is news twice.
		hasMoved := change.after.Commit != change.before.Commit
		isCheckedOut := m.Name == cmp.Or(change.after.Branch, gitstate.Head) && hasMoved
		if isCheckedOut && e.Verb != "deleted" {
			commit, isThere := gitstate.Subjects(root, change.after.Commit)[change.after.Commit]
			isFirstCommit := isThere && change.before.Commit == ""
			follows := slices.Contains(commit.Parents, change.before.Commit) || isFirstCommit
			e.Subject = commit.Subject
			if follows && e.Verb == "new" && change.before.Commit != "" {
				events = append(events, e)
			}
			if follows {
				e.Verb, e.To = "commit", change.after.Commit
			}
		}
		events = append(events, e)
	}
	events = append(events, change.newElsewhere()...)
	if command := change.after.InProgress(); command != "" && change.before.InProgress() == "" {
		events = append(events, GitEvent{Verb: "began", Name: "a " + command})
	}
	for _, name := range change.files() {
		if checkpoint.IsSetting(name) && name != "hooks" {
			events = append(events, GitEvent{Verb: "changed", Name: ".git/" + name})
		}
	}
	if change.hasStaged() && len(events) == 0 {
		events = append(events, GitEvent{Verb: "changed", Name: "what is staged"})
	}
	return events, true
}

// newElsewhere returns the branches that have come with another worktree. They are news, though no undo moves them.
func (c *gitChange) newElsewhere() (events []GitEvent) {
	for _, name := range slices.Sorted(maps.Keys(c.after.Elsewhere)) {
		if c.after.Elsewhere[name] && c.before.Refs[name] == "" {
			events = append(events, GitEvent{Verb: "new", Name: name, To: c.after.Refs[name]})
		}
	}
	return events
}

func (r *Row) verbOf(m gitstate.Move, change *gitChange) string {
	switch {
	case m.Name == gitstate.Head:
		return "checkout"
	case m.IsRemote() && m.To != "":
		if _, isPush := gitstate.BeforePush(r.view.project.Path, m, change.after.State); isPush {
			return "pushed"
		}
		return "fetched"
	case m.IsStash() && m.To == "":
		return "dropped"
	case m.IsStash():
		return "stashed"
	case m.To == "":
		return "deleted"
	case m.From == "":
		return "new"
	}
	return "moved"
}
