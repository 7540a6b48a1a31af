package checkpoint

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/gitstate"
	"github.com/agentsh/agentsh/internal/places"
)

// This file stores git's state, while the scan stores the files.

// recordedGit is a step's Head, Git and Lost.
type recordedGit struct {
	head        string
	state, lost Hash
}

// gitMeanwhile starts at once, and returns what waits for the result. So a slow git takes no time from the scan.
func (s *Store) gitMeanwhile(sh shelf, project Project, deadline time.Time) (wait func() recordedGit) {
	result := make(chan recordedGit, 1)
	go func() {
		// It has its own Store, since that remembers listings without a lock.
		own := &Store{Undo: s.Undo, Dirs: s.Dirs, found: s.shelves()}
		result <- own.recordGit(sh, project, deadline)
	}()
	return func() recordedGit { return <-result }
}

func (s *Store) recordGit(sh shelf, project Project, deadline time.Time) (done recordedGit) {
	refs, staged, isKnown := repositoryOf(project, sh, deadline).texts()
	if !isKnown {
		return done
	}
	w := &objectWriter{shelf: sh, deadline: deadline}
	defer func() { sh.noteUse(w.unnoted.Swap(0)) }()
	w.room.Store(small)
	entries := []Entry{w.putText(refsName, refs), w.putText(stagedName, staged)}
	for name, e := range w.gitFiles(project.Path) {
		e.Name = filePrefix + url.PathEscape(name)
		entries = append(entries, e)
	}
	done.head, done.state = gitstate.CommitIn(refs), w.putAll(entries)
	for step := range s.Steps(project) {
		if step.Git == (Hash{}) && time.Since(step.Time) < LongestStep {
			continue // git was late for that one
		}
		if step.Git == done.state {
			break
		}
		if before := s.GitOf(step); before != nil {
			done.lost = s.keepLost(w, project, before.State, gitstate.Parse(refs, staged))
		}
		break
	}
	return done
}

// texts asks git only once the files that hold the answers have changed.
func (r repository) texts() (refs, staged string, isKnown bool) {
	if !files.Exists(filepath.Join(r.root, ".git")) {
		return "", "", false
	}
	own, shared := places.GitDir(r.root), places.SharedHistory(r.root)
	source := refsIn(own, shared)
	source.addFile(filepath.Join(shared, "worktrees"))
	// An empty answer is a failure's, so each real one starts with a word.
	ask := func(subject string, question func() (string, error)) (string, bool) {
		answer, _ := r.recall(subject, source, func() (string, error) {
			text, err := question()
			if err != nil {
				return "", err
			}
			return subject + text, nil
		})
		return strings.CutPrefix(answer, subject)
	}
	refs, isKnown = ask(refsName, func() (string, error) { return gitstate.AskRefs(r.root, r.deadline) })
	if !isKnown {
		return "", "", false
	}
	source.addFile(filepath.Join(own, "index"))
	staged, isKnown = ask(stagedName, func() (string, error) {
		return gitstate.AskStaged(r.root, r.deadline, gitstate.CommitIn(refs))
	})
	return refs, staged, isKnown
}

// gitFiles stores the small files that belong to git's state.
func (w *objectWriter) gitFiles(root string) map[string]Entry {
	found := map[string]Entry{}
	own, shared := places.GitDir(root), places.SharedHistory(root)
	var visit func(dir, name string)
	visit = func(dir, name string) {
		path := filepath.Join(dir, name)
		now, err := statusOf(path)
		e := Entry{Kind: now.kind, Mode: now.mode, Size: now.size}
		switch {
		case err != nil:
		case now.kind == Folder:
			// It has no listing of its own.
			found[name] = Entry{Kind: Skipped, Mode: now.mode}
			inside, _ := os.ReadDir(path)
			for _, entry := range inside {
				if !strings.HasSuffix(entry.Name(), ".sample") {
					visit(dir, name+"/"+entry.Name())
				}
			}
		case e.HasContent() && e.Size <= small:
			if e.Object, e.Size, err = w.putFile(path, e); err == nil {
				found[name] = e
			}
		}
	}
	for _, name := range sharedSettings {
		visit(shared, name)
	}
	visit(own, gitstate.SparseRules)
	names, _ := os.ReadDir(own)
	for _, entry := range names {
		if _, isNote := inProgress[entry.Name()]; isNote || entry.Name() == ownConfig {
			visit(own, entry.Name())
		}
	}
	return found
}

func (w *objectWriter) putText(name, text string) Entry {
	h, err := w.put([]byte(text))
	if err != nil {
		return Entry{Name: name, Kind: Missed}
	}
	return Entry{Name: name, Kind: File, Size: int64(len(text)), Object: h}
}

// putAll returns the zero Hash unless the listing and all in it are stored.
func (w *objectWriter) putAll(entries []Entry) Hash {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	h, err := w.put(encodeListing(entries))
	if err != nil || slices.ContainsFunc(entries, func(e Entry) bool { return e.Kind == Missed }) {
		return Hash{}
	}
	return h
}
