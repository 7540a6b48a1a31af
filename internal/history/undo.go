package history

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Undo takes back what a word names: a session, a step or an entry by its id, a path's last change,
// or for "" the newest change in the request's project.
// With a Result, an error names each path that is not back.
func (h *History) Undo(word string, r Request) (*Result, error) {
	defer h.hold()()
	h.Look()
	defer h.Look()
	in, err := h.intentOf(word, r)
	if err != nil {
		return nil, err
	}
	if r.To == "" && in.source == FromRestore {
		h.mergeLaterEdits(in)
	}
	if r.To == "" && !in.isOfPath {
		h.spareLaterEdits(in)
	}
	result, err := h.fulfil(in, keep.ByUndo, r)
	return result, errors.Join(err, in.leftElsewhere)
}

func (h *History) intentOf(word string, r Request) (*intent, error) {
	if word == "" {
		return h.newestChange(h.ProjectOf(r.Dir), r.To != "")
	}
	isID, err := h.means(word, r.Dir, h.isID)
	if err != nil {
		return nil, err
	}
	if !isID {
		return h.earlierVersion(h.ThroughLink(h.Resolve(r.Dir, word)), r.To != "")
	}
	target, err := h.Find(word, r.Dir)
	switch {
	case err != nil:
		return nil, err
	case target.Entry != nil:
		return h.bringingBack(target.Entry)
	}
	in := target.Row.takingBackAll(r.To != "")
	for _, project := range target.Elsewhere {
		if !h.hasWorkIn(project, in.of.ID) {
			continue
		}
		again := cmdline.Quote([]string{"agentsh", "undo", in.of.ID, "-C", project.Path})
		const text = "the session has changed %s too, which is left alone; to take that back, run: %s"
		in.leftElsewhere = errors.Join(in.leftElsewhere, fmt.Errorf(text, h.Show(project.Path), names.Show(again)))
	}
	return in, nil
}

// hasWorkIn reports whether a session has made a change in a project that has not been taken back.
func (h *History) hasWorkIn(project Project, session string) bool {
	whole := h.viewOf(h.follow(project)).session(session)
	if whole == nil {
		return false
	}
	undone := h.Entries.Undone()
	return slices.ContainsFunc(whole.Parts, func(step *Row) bool {
		return !undone[step.mark()] && step.takingBackAll(false).hasAnythingToDo()
	})
}

// bringingBack returns the intent for all that an entry holds.
func (h *History) bringingBack(e *keep.Entry) (*intent, error) {
	if e.Outcome != keep.Kept {
		const text = "entry %s has nothing to bring back: its outcome is %q (%s)"
		return nil, fmt.Errorf(text, e.ID, e.Outcome, names.Show(e.Why))
	}
	if e.Step != "" {
		return h.takingBackOldRewind(e)
	}
	in := &intent{
		wishes: wishesOfEntry(e), git: []*keep.Entry{e}, source: FromEntry, of: HeadingOf(e), marks: []string{e.ID},
	}
	in.base = in.commonFolder()
	if e.Restore != nil {
		in.source = FromRestore
		in.unmarks = e.Restore.Marks
		in.inGit = h.wishesAgainstRefsOf(e)
		for _, m := range e.Restore.Moves {
			if !files.Exists(string(m[0])) {
				in.moves = append(in.moves, move{from: string(m[1]), to: string(m[0])})
			}
		}
	}
	return in, nil
}

// wishesAgainstRefsOf returns those that take back what a restore has done to git's state.
func (h *History) wishesAgainstRefsOf(e *keep.Entry) (wishes []restore.Item) {
	if !e.Restore.MovesRefs {
		return nil
	}
	for _, match := range h.Checkpoints.Search(e.ID) {
		v := h.viewOf(h.follow(match.Step.Project))
		if row := v.find(match); row != nil && match.Kind == checkpoint.OfStep {
			change := row.git()
			if change != nil && change.before != nil {
				change.before.Files, change.after.Files = nil, nil // the entry holds those
			}
			wishes = append(wishes, v.wishesAgainstGit(change, row.Step)...)
		}
	}
	return wishes
}

// takingBackOldRewind is for one by release 1f12d31, whose entry names the paths and whose step holds them.
func (h *History) takingBackOldRewind(e *keep.Entry) (*intent, error) {
	steps := h.Checkpoints.Find(e.Step)
	if len(steps) != 1 {
		return nil, fmt.Errorf("the checkpoint that entry %s needs has been pruned or forgotten", e.ID)
	}
	v := h.viewOf(h.follow(steps[0].Project))
	tree, changed := v.treeOf(steps[0]), map[string]bool{}
	for _, path := range e.AllPaths() {
		changed[path] = true
	}
	changes := slices.DeleteFunc(checkpoint.Diff(tree, v.now(), nil), func(c checkpoint.Change) bool {
		return !c.Before.Kind.IsGap() && !changed[v.real(c.Path)]
	})
	return &intent{
		wishes: v.wishesToReturn(tree, changes, nil), source: FromRestore, of: HeadingOf(e),
		project: v.project, base: v.project.Path, marks: []string{e.ID},
	}, nil
}
