package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// search is the state of a bare undo. That walks the rows from the newest, and takes back the first by which
// an agent has changed anything. It passes over its own rows,
// so it goes further back each time and never toggles:
//
//	row 5  agentsh undo   took back row 3    passed over, as a restore
//	row 4  ls                                passed over, since it can only read
//	row 3  sed -i ...                        passed over, since it is marked as taken back
//	row 2  rm notes       <- this one is next
//
// `agentsh undo ID` of row 5 takes the mark off row 3.
type search struct {
	*History
	project  Project
	isExport bool
	undone   map[string]bool
	// twins is what undoneTwins returns.
	twins map[int64][]string

	// restores are those that stand, between the present row and now.
	restores []*keep.Entry
	// rewritten are the paths that any restore has written since the present row.
	rewritten pathSet
	// others are the paths that another has changed since the present row.
	others pathSet
	// hasWorkedSince: an agent has changed something after the present row.
	hasWorkedSince bool
	// pushes says how to take back those that have been met.
	pushes []string
	// byScripts are the entries that have been passed over as a script's cleaning.
	byScripts []*keep.Entry
	// unclaimed are the paths that have changed by nobody knows whom, and unclaimedIn the newest such step.
	unclaimed   []string
	unclaimedIn string
}

func (h *History) newestChange(project Project, isExport bool) (*intent, error) {
	if err := h.Problem(); err != nil {
		return nil, err
	}
	s := &search{
		History: h, project: project, isExport: isExport,
		undone: h.Entries.Undone(), rewritten: pathSet{}, others: pathSet{},
	}
	s.twins = s.undoneTwins()
	var damage *keep.Damage
	noteDamage := func(err error) {
		if d, is := errors.AsType[*keep.Damage](err); is && damage == nil && !s.undone[d.ID] {
			damage = d
		}
	}
	for row := range h.rows(project, noteDamage) {
		if damage != nil && damage.Time.After(row.time()) {
			break
		}
		in, err := s.consider(row)
		if in != nil {
			s.dropWritten(in)
			in.notes = append(in.notes, s.notes()...)
		}
		if in != nil || err != nil {
			return in, err
		}
	}
	if damage != nil {
		return nil, fmt.Errorf("%w; name an earlier one by its id", damage) // it may be what is meant
	}
	return s.lastResort()
}

// consider returns nil for a row that is passed over.
func (s *search) consider(row *Row) (*intent, error) {
	defer s.pass(row)
	if row.Between != "" {
		s.passBetween(row)
		return nil, nil
	}
	if row.isRestore() {
		return s.considerRestore(row.restoreEntry())
	}
	if s.undone[row.Heading().ID] || s.undone[row.mark()] {
		s.hasWorkedSince = true
		return nil, nil
	}
	if row.Step == nil {
		return s.ifAnythingToDo(s.ofEntries(s.agentsOwn(row.keptEntries()))), nil
	}
	if row.Step.IsExpired {
		return nil, nil
	}
	row.finish()
	return s.ifAnythingToDo(s.ofStep(row)), nil
}

// pass ends what the restores have settled that went back to this row.
func (s *search) pass(row *Row) {
	wentBackHere := func(e *keep.Entry) bool { return e.Restore != nil && row.hasID(e.Restore.Of) }
	s.restores = slices.DeleteFunc(s.restores, wentBackHere)
}

func (s *search) considerRestore(e *keep.Entry) (*intent, error) {
	if e == nil {
		return nil, nil
	}
	s.rewritten.add(e.AllPaths()...)
	isFresh := !s.hasWorkedSince && time.Since(e.Time) < checkpoint.Pause
	switch {
	case s.undone[e.ID]:
	case e.Command == keep.ByRewind && isFresh:
		return s.bringingBack(e)
	case e.Restore != nil && e.Restore.IsReturn:
		s.restores = append(s.restores, e)
	}
	return nil, nil
}

// agentsOwn sets aside the entries of scripts, and leaves out those that are back.
func (s *search) agentsOwn(entries []*keep.Entry) (own []*keep.Entry) {
	for _, e := range entries {
		switch {
		case s.undone[e.ID]:
			s.hasWorkedSince = true
		case e.IsNobodys():
			s.passNobodys(e)
		case e.Script:
			s.byScripts = append(s.byScripts, e)
		default:
			own = append(own, e)
		}
	}
	return own
}

func (s *search) ofEntries(entries []*keep.Entry) *intent {
	if len(entries) == 0 {
		return nil
	}
	in, _ := s.bringingBack(entries[0]) // it is kept, and no rewind
	in.wishes = s.narrow(in.wishes, entries)
	return in
}

func (s *search) ofStep(row *Row) *intent {
	own := s.agentsOwn(row.keptEntries())
	rev := reversal{
		Row: row, changes: s.claimed(row, len(own) > 0), own: row.edits(nil), kept: own, isExport: s.isExport,
		minds: func(c checkpoint.Change, isKept bool) bool { return !isKept || s.others[row.view.real(c.Path)] },
	}
	in := rev.intent()
	if len(own) > 0 && row.Step.Only == checkpoint.Deletes {
		in.source = FromEntry
	}
	// Staging alone loses nothing, and is not what a person wants back.
	isOnlyStaging := len(in.wishes)+len(in.git) == 0 && len(in.inGit) == 1 && filepath.Base(in.inGit[0].Path) == "index"
	if isOnlyStaging {
		in.inGit = nil
	}
	// A later push matters only to one who takes a commit back.
	pushes := row.notesOnPushes()
	if len(in.inGit) > 0 {
		in.notes = append(in.notes, s.pushes...)
	}
	s.pushes = append(s.pushes, pushes...)
	all := in.anew
	in.wishes = s.narrow(in.wishes, own)
	in.anew = func() []restore.Item { return s.narrow(all(), own) }
	return in
}

// narrow takes out of the wishes what a later restore has settled, and leaves out what lies in another project.
func (s *search) narrow(wishes []restore.Item, entries []*keep.Entry) []restore.Item {
	settled := map[string]bool{}
	for _, e := range s.restores {
		for _, path := range e.Contents() {
			settled[path] = true
		}
	}
	wishes = slices.DeleteFunc(wishes, func(wish restore.Item) bool { return settled[wish.Path] })
	if s.isExport {
		return wishes
	}
	for _, e := range entries {
		const why = "it lies in another project; `agentsh show %s` says how to bring it back"
		for _, path := range e.Paths {
			if s.isInAnother(s.project, e, string(path)) {
				liesThere := func(wish restore.Item) bool { return files.Within(wish.Path, string(path)) }
				wishes = slices.DeleteFunc(wishes, liesThere)
				wishes = append(wishes, restore.Settled(string(path), restore.LeftOut, fmt.Sprintf(why, e.ID)))
			}
		}
	}
	return wishes
}

func (s *search) ifAnythingToDo(in *intent) *intent {
	if in == nil || !in.hasAnythingToDo() {
		return nil
	}
	return in
}

// lastResort takes the newest of the scripts' deletions, once the agent's own are all back.
func (s *search) lastResort() (*intent, error) {
	for len(s.byScripts) > 0 {
		newest := s.byScripts[:1]
		s.byScripts = s.byScripts[1:]
		if in := s.ifAnythingToDo(s.ofEntries(newest)); in != nil {
			s.byScripts = nil
			s.dropWritten(in)
			in.notes = s.notes()
			return in, nil
		}
	}
	text := "there is no change by an agent that is not back already."
	if s.project.Path != "" {
		const inProject = "there is no change by an agent in %s that is not back already; " +
			"`agentsh log --all` lists other projects."
		text = fmt.Sprintf(inProject, s.Show(s.project.Path))
	}
	return nil, errors.New(strings.Join(slices.Concat([]string{text}, s.notes(), s.pushes), " "))
}

// dropWritten keeps the notes from calling a path passed over that the intent replaces.
func (s *search) dropWritten(in *intent) {
	if s.isExport || len(s.unclaimed) == 0 {
		return
	}
	written := map[string]bool{}
	for _, wish := range in.wishes {
		written[wish.Path] = wish.Outcome == restore.Undecided
	}
	isWritten := func(name string) bool { return written[filepath.Join(s.project.Path, name)] }
	s.unclaimed = slices.DeleteFunc(s.unclaimed, isWritten)
}

func (s *search) notes() (notes []string) {
	if len(s.unclaimed) > 0 {
		const text = "Passed over %s, which you or an edit tool may have changed between steps; see `agentsh show %s`."
		slices.Sort(s.unclaimed)
		notes = append(notes, fmt.Sprintf(text, names.Some("path", slices.Compact(s.unclaimed)), s.unclaimedIn))
	}
	if len(s.byScripts) > 0 {
		const text = "Scripts have deleted more since; `agentsh log --scripts` lists that (%d)."
		notes = append(notes, fmt.Sprintf(text, len(s.byScripts)))
	}
	return notes
}
