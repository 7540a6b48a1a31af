package keep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Request asks for an entry to be brought back.
type Request struct {
	// ID is the entry's, or a unique start of it. Without one, Dir decides.
	ID string
	// Dir is the caller's folder, and Agent the caller if that is one.
	Dir, Agent string
	// To, if not empty, is a real path that takes the place of the original folder.
	To     string
	DryRun bool
}

// Result says what has come back, or would.
type Result struct {
	Entry *Entry
	// Restored are the entry's paths that were missing or differed, and InTheWay what they displace.
	Restored, InTheWay []string
	// Displaced is the id of the entry that keeps that.
	Displaced string
	// LeftOut are the entry's paths in other projects, which only its id brings back.
	LeftOut []string
	// NewerByScripts counts the newer entries of scripts that were passed over.
	NewerByScripts int
}

// Restore brings an entry back. With a Result, an error names what did not come back.
func (s *Store) Restore(r Request) (*Result, error) {
	defer s.lock()()
	project := s.Dirs.ProjectOf(r.Dir)
	e, passedOver, err := s.entryFor(r.ID, project)
	if err != nil {
		return nil, err
	}
	if e.Outcome != Kept {
		return nil, fmt.Errorf("entry %s has nothing to bring back: its outcome is %q (%s)", e.ID, e.Outcome, e.Why)
	}
	if e.Step != "" {
		result, err := s.TakeBackRewind(e, r)
		if r.To == "" && !r.DryRun {
			s.mark(e, done)
		}
		return result, err
	}
	p := s.plan(e, r.To, func(path string) bool { return r.ID != "" || r.To != "" || !s.isInAnother(project, e, path) })
	p.NewerByScripts = passedOver
	if r.DryRun {
		return p.Result, p.damage
	}
	if p.Displaced, err = s.KeepDisplaced(Entry{Agent: r.Agent, Dir: effect.Path(r.Dir), Command: "agentsh undo"}, p.inTheWay); err != nil {
		return nil, fmt.Errorf("nothing was changed, since what stands in the way could not be kept (%w); pass --to DIR", err)
	}
	if r.To == "" {
		s.mark(e, strconv.FormatInt(time.Now().UnixNano(), 10))
	}
	if len(p.Restored) > 0 {
		err = p.apply()
	}
	// No second try could mend damage, so that does not hold up the next undo.
	if r.To == "" && err == nil {
		s.mark(e, done)
	}
	return p.Result, errors.Join(err, p.damage)
}

func (s *Store) entryFor(id, project string) (e *Entry, passedOver int, err error) {
	if id != "" {
		e, err = s.Find(id)
		return e, 0, err
	}
	if err := s.Problem(); err != nil {
		return nil, 0, err
	}
	return s.next(project)
}

// next chooses for a bare undo, among a project's entries or, for "", all. It takes the agent's
// newest that has not been undone, or else a script's. One whose undo was cut short is as new as that undo.
func (s *Store) next(project string) (e *Entry, passedOver int, err error) {
	var own, scripts []slot
	marks := s.marks()
	for _, slot := range slotsIn(s.Roots()...) {
		switch begun, _ := strconv.ParseInt(marks[slot.id], 10, 64); {
		case marks[slot.id] == done:
		case begun != 0:
			slot.time = time.Unix(0, begun)
			own = append(own, slot)
		case slot.class == byScript:
			scripts = append(scripts, slot)
		default:
			own = append(own, slot)
		}
	}
	slices.SortStableFunc(own, func(a, b slot) int { return b.time.Compare(a.time) })
	for _, slot := range slices.Concat(own, scripts) {
		e, err := slot.read()
		if err != nil {
			// It may be what is meant.
			return nil, 0, fmt.Errorf("%w; name an earlier one by its id", err)
		}
		if s.isCandidate(e, project) {
			return e, s.countNewer(scripts, e, project), nil
		}
	}
	if project == "" {
		return nil, 0, errors.New("nothing has been kept that is not back already")
	}
	return nil, 0, fmt.Errorf("nothing has been kept of %s that is not back already; `agentsh log` lists other projects' entries",
		names.Show(s.Dirs.Abbreviate(project)))
}

func (s *Store) isCandidate(e *Entry, project string) bool {
	if e.Outcome != Kept || !s.BelongsTo(project, e) {
		return false
	}
	return !e.Unreviewed || len(s.plan(e, "", func(string) bool { return true }).Restored) > 0
}

func (s *Store) countNewer(scripts []slot, than *Entry, project string) (count int) {
	for _, slot := range scripts {
		if !slot.time.After(than.Time) {
			break
		}
		if e, err := slot.read(); err == nil && e.Outcome == Kept && s.BelongsTo(project, e) {
			count++
		}
	}
	return count
}

// BelongsTo reports whether an entry has lost something of a project, or was made in it
// and has lost something that is no other's. Every entry belongs to the project "".
func (s *Store) BelongsTo(project string, e *Entry) bool {
	madeThere, paths := files.Within(string(e.Dir), project), e.AllPaths()
	for _, r := range e.Git {
		paths = append(paths, string(r.Root))
	}
	return project == "" || madeThere && len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool {
		return (files.Within(path, project) || files.Within(project, path) || madeThere) && !s.isInAnother(project, e, path)
	})
}

// isInAnother reports whether a path of an entry lies in a repository that is no part of the project.
func (s *Store) isInAnother(project string, e *Entry, path string) bool {
	root := s.Dirs.RepositoryOf(path)
	switch {
	case project == "" || root == "" || root == project || files.Within(project, path):
		return false
	case !files.Within(root, project):
		return true
	}
	// A submodule is part of its repository. A folder that only holds repositories has no claim on what was done in them.
	return s.Dirs.RepositoryOf(project) == "" && files.Within(string(e.Dir), root)
}

// A mark is a file beside the entries that says when the undo of one began, or that it is done.
// It is not in the entry, which a sandbox may not let one write.
const (
	markPrefix = ".undo-"
	done       = "done"
)

func (s *Store) mark(e *Entry, state string) {
	_ = s.Dirs.WriteInStore(inState, func(root string) error {
		return files.WriteCache(filepath.Join(root, markPrefix+e.ID), []byte(state))
	})
}

func (s *Store) marks() map[string]string {
	marks := map[string]string{}
	for _, root := range s.Roots() {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if id, isMark := strings.CutPrefix(entry.Name(), markPrefix); isMark && marks[id] != done {
				state, _ := files.Read(filepath.Join(root, entry.Name()))
				marks[id] = string(state)
			}
		}
	}
	return marks
}
