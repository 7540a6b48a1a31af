package checkpoint

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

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

// GitState is what a repository holds at one moment, besides its work tree.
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
func isShared(name string) bool {
	return slices.Contains(sharedSettings, name) || strings.HasPrefix(name, "hooks/")
}

var sharedSettings = []string{"config", "hooks", "info/attributes", "info/exclude"}

// GitFile returns where one of those files of a work tree is.
func GitFile(root, name string) string {
	if isShared(name) {
		return filepath.Join(places.SharedHistory(root), name)
	}
	return filepath.Join(places.GitDir(root), name)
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

// GitNow returns the present state, or nil if that is not known.
func (s *Store) GitNow(project Project) *GitState {
	refs, staged, isKnown := s.repositoryOf(project).texts()
	if !isKnown {
		return nil
	}
	return &GitState{gitstate.Parse(refs, staged), (&objectWriter{}).gitFiles(project.Path)}
}
