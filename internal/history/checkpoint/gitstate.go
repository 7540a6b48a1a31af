package checkpoint

import (
	"cmp"
	"errors"
	"io"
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

// A step's Git names a listing with the texts of package gitstate, and with some files of git's own folder.
// Its Lost names one with the objects that no ref has led to since the checkpoint before.

const (
	refsName, stagedName = "refs", "staged"
	listName, packName   = "list", "pack"
	// filePrefix starts the name of a file, which has its path escaped.
	filePrefix = "file:"
)

// GitState is a repository's at one moment.
type GitState struct {
	*gitstate.State
	// Files has its settings, its hooks and the notes of a merge or a rebase, by their paths in git's folder.
	Files map[string]Entry
}

// inProgress are the files and folders by which git remembers what it has begun, with the name of that.
var inProgress = map[string]string{
	"rebase-merge": "rebase", "rebase-apply": "rebase", "MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick",
	"REVERT_HEAD": "revert",
	"sequencer":   "", "MERGE_MSG": "", "MERGE_MODE": "", "MERGE_AUTOSTASH": "", "REBASE_HEAD": "",
}

// InProgress returns the git command that has stopped halfway, or "".
func (g *GitState) InProgress() (command string) {
	for name := range g.Files {
		top, _, _ := strings.Cut(name, "/")
		// A rebase has the file of a merge or a cherry-pick too.
		if command != "rebase" {
			command = cmp.Or(inProgress[top], command)
		}
	}
	return command
}

// IsSetting tells the config and the hooks from the notes of what is in progress.
func IsSetting(name string) bool {
	return isShared(name) || name == ownConfig || name == gitstate.SparseRules
}

const ownConfig = "config.worktree"

// isShared is true of what all work trees of a repository have in common.
func isShared(name string) bool { return name == "config" || strings.HasPrefix(name, "hooks") }

// GitFile returns where one of those files of a work tree is.
func GitFile(root, name string) string {
	if isShared(name) {
		return filepath.Join(places.SharedHistory(root), name)
	}
	return filepath.Join(places.GitDir(root), name)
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
	visit(shared, "config")
	visit(shared, "hooks")
	visit(own, gitstate.SparseRules)
	names, _ := os.ReadDir(own)
	for _, entry := range names {
		if _, isNote := inProgress[entry.Name()]; isNote || entry.Name() == ownConfig {
			visit(own, entry.Name())
		}
	}
	return found
}

// recordedGit is what a step gets.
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

// keepLost gives up on more than a tenth of max_size. git's reflog has it too, for a while.
func (s *Store) keepLost(w *objectWriter, project Project, before, after *gitstate.State) Hash {
	list, err := gitstate.Lost(project.Path, w.deadline, before, after)
	if err != nil || list == "" {
		return Hash{}
	}
	temp := w.temp()
	defer os.Remove(temp)
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Hash{}
	}
	room := min(s.MaxSize/10, s.halfOfDisk(w.shelf)-w.shelf.used())
	limited := &limitedWriter{file, room}
	if errors.Join(gitstate.Pack(project.Path, w.deadline, list, limited), file.Close()) != nil {
		return Hash{}
	}
	pack := Entry{Name: packName, Kind: File}
	if pack.Object, pack.Size, err = w.putCopy(temp, nil); err != nil {
		return Hash{}
	}
	return w.putAll([]Entry{w.putText(listName, list), pack})
}

type limitedWriter struct {
	io.Writer
	left int64
}

func (w *limitedWriter) Write(data []byte) (int, error) {
	if w.left -= int64(len(data)); w.left < 0 {
		return 0, errNoRoom
	}
	return w.Writer.Write(data)
}

// roots returns the listings that a step needs.
func (s *Step) roots() []Entry {
	list := []Entry{s.root()}
	for _, h := range []Hash{s.Git, s.Lost} {
		if h != (Hash{}) {
			list = append(list, Entry{Kind: Folder, Object: h})
		}
	}
	return list
}

func (s *Store) listingOf(step *Step, h Hash) Tree {
	return Tree{root: Entry{Kind: Folder, Object: h}, store: s, shelf: step.shelf}
}

func (t Tree) text(name string) (string, bool) {
	e := t.At(name)
	content, err := t.Content(name, e)
	return string(content), err == nil && e.Kind == File
}

// GitOf returns the state before a step, or nil if that is not known.
func (s *Store) GitOf(step *Step) *GitState {
	if step.Git == (Hash{}) {
		return nil
	}
	tree := s.listingOf(step, step.Git)
	refs, hasRefs := tree.text(refsName)
	staged, hasStaged := tree.text(stagedName)
	if !hasRefs || !hasStaged {
		return nil
	}
	g := &GitState{gitstate.Parse(refs, staged), map[string]Entry{}}
	for _, e := range tree.list(tree.root) {
		if escaped, isFile := strings.CutPrefix(e.Name, filePrefix); isFile {
			if name, err := url.PathUnescape(escaped); err == nil && filepath.IsLocal(name) {
				g.Files[name] = e
			}
		}
	}
	return g
}

// GitNow returns the present one likewise.
func (s *Store) GitNow(project Project) *GitState {
	refs, staged, isKnown := s.repositoryOf(project).texts()
	if !isKnown {
		return nil
	}
	return &GitState{gitstate.Parse(refs, staged), (&objectWriter{}).gitFiles(project.Path)}
}

// Unpack gives a repository back the objects that it lost just before a checkpoint.
func (s *Store) Unpack(step *Step, root string) error {
	if step.Lost == (Hash{}) {
		return nil
	}
	reader, writer := io.Pipe()
	pack := s.listingOf(step, step.Lost).At(packName)
	go func() { _ = writer.CloseWithError(step.shelf.copyTo(writer, pack.Object)) }()
	defer reader.Close()
	return gitstate.Unpack(root, reader)
}

// hasLost reports whether those objects hold a version of a path, or of anything in it.
func (s *Store) hasLost(step *Step, path string) bool {
	if step.Lost == (Hash{}) {
		return false
	}
	list, isRead := s.listingOf(step, step.Lost).text(listName)
	return !isRead || gitstate.Names(list, path)
}
