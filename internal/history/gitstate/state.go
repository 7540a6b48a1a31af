// Package gitstate reads, compares and puts back what a repository holds besides its files:
// HEAD, the refs, the stashes, and what is staged. It always asks git, so any of git's formats will do.
package gitstate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// State is a repository's at one moment.
type State struct {
	// Branch is the full name of the one that is checked out, or "". Commit is HEAD's, and "" before the first.
	Branch, Commit string
	// Refs has the object of each by its full name. Elsewhere are the branches that another worktree has checked out.
	Refs      map[string]string
	Elsewhere map[string]bool
	// Stashes are newest first.
	Stashes []string
	// stagedText is parsed only when needed, since it may have each file of a new repository.
	stagedText string
}

// staged returns the lines of the index, as "MODE OBJECT STAGE", for each path where that differs from Commit.
func (s *State) staged() map[string][]string { return parseIndex(s.stagedText) }

const stashRef = "refs/stash"

// AskRefs returns the text for Parse, a line for each: "head", "branch", "stash", "ref" or "elsewhere", and its words.
// It writes nothing, and runs nothing that the repository names.
func AskRefs(root string, deadline time.Time) (string, error) {
	const format = "--format=%(objectname) %(refname) " +
		"%(if)%(symref)%(then)alias%(else)%(if:equals=*)%(HEAD)%(then)own" +
		"%(else)%(if)%(worktreepath)%(then)elsewhere%(else)ref%(end)%(end)%(end)"
	all, err := gitcmd.AskInert(root, deadline, "for-each-ref", format)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	hasHead, hasStashes := false, false
	for line := range strings.Lines(all) {
		words := wordsOf(line)
		switch object, name, kind := words[0], words[1], words[2]; {
		case kind == "alias":
		case name == stashRef:
			hasStashes = true
		case kind == "own":
			hasHead = true
			fmt.Fprintf(&text, "branch %s\nhead %s\nref %[1]s %[2]s\n", name, object)
		default:
			fmt.Fprintln(&text, kind, name, object)
		}
	}
	more := map[string][]string{}
	if !hasHead {
		more["branch"] = []string{"symbolic-ref", "--quiet", "HEAD"}
		more["head"] = []string{"rev-parse", "--verify", "--quiet", "HEAD"}
	}
	if hasStashes {
		more["stash"] = []string{"rev-list", "--walk-reflogs", stashRef, "--"}
	}
	for _, word := range slices.Sorted(maps.Keys(more)) {
		answer, err := gitcmd.AskInert(root, deadline, more[word]...)
		failure, isGits := errors.AsType[*gitcmd.Error](err)
		if isNo := isGits && failure.IsNo; err != nil && !isNo {
			return "", err
		}
		for item := range strings.Lines(answer) {
			fmt.Fprint(&text, word, " ", item)
		}
	}
	return text.String(), nil
}

// AskStaged returns the other text for Parse, in the format of `git ls-files --stage -z`. A mode of 0 is a deletion.
func AskStaged(root string, deadline time.Time, commit string) (string, error) {
	if commit == "" {
		return gitcmd.AskInert(root, deadline, "ls-files", "--stage", "-z")
	}
	args := []string{"diff-index", "--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none", commit, "--"}
	raw, err := gitcmd.AskInert(root, deadline, args...)
	intended := intendedAmong(root, deadline, args, raw)
	var text strings.Builder
	hasConflicts := false
	for items := gitcmd.Items(raw); len(items) >= 2; items = items[2:] {
		const newMode, newObject, status = 1, 3, 4
		if words := strings.Fields(items[0]); words[status] == "U" {
			hasConflicts = true
		} else {
			fmt.Fprintf(&text, "%s %s 0%s\t%s\x00", words[newMode], words[newObject], intended[items[1]], items[1])
		}
	}
	if err != nil || !hasConflicts {
		return text.String(), err
	}
	conflicts, err := gitcmd.AskInert(root, deadline, "ls-files", "--unmerged", "-z")
	return text.String() + conflicts, err
}

// onlyIntended ends the line of a path from `git add -N`, which git lists as it does an empty file.
const onlyIntended = " intended"

// intendedAmong returns that ending for each such path. It asks git again only if an empty file is staged.
func intendedAmong(root string, deadline time.Time, args []string, raw string) map[string]string {
	const emptyInSHA1, emptyInSHA256 = " e69de29bb2d1d643", " 473a0f4c3be8a936"
	if !strings.Contains(raw, emptyInSHA1) && !strings.Contains(raw, emptyInSHA256) {
		return nil
	}
	without, err := gitcmd.AskInert(root, deadline, slices.Insert(slices.Clone(args), 1, "--ita-invisible-in-index")...)
	if err != nil {
		return nil
	}
	endings := map[string]string{}
	for items := gitcmd.Items(raw); len(items) >= 2; items = items[2:] {
		endings[items[1]] = onlyIntended
	}
	for items := gitcmd.Items(without); len(items) >= 2; items = items[2:] {
		delete(endings, items[1])
	}
	return endings
}

// Parse reads the two texts.
func Parse(refs, staged string) *State {
	s := &State{Refs: map[string]string{}, Elsewhere: map[string]bool{}, stagedText: staged}
	for line := range strings.Lines(refs) {
		words := append(wordsOf(line), "", "", "")
		switch words[0] {
		case "branch":
			s.Branch = words[1]
		case "head":
			s.Commit = words[1]
		case "stash":
			s.Stashes = append(s.Stashes, words[1])
		case "ref", "elsewhere":
			s.Refs[words[1]] = words[2]
			s.Elsewhere[words[1]] = words[0] == "elsewhere"
		}
	}
	return s
}

// wordsOf splits at plain spaces only, since a ref's name may hold any other.
func wordsOf(line string) []string { return strings.Split(strings.TrimSuffix(line, "\n"), " ") }

// CommitIn returns HEAD's from the first text, without reading all of that.
func CommitIn(refs string) string {
	_, rest, _ := strings.Cut("\n"+refs, "\nhead ")
	commit, _, _ := strings.Cut(rest, "\n")
	return commit
}

func parseIndex(text string) map[string][]string {
	index := map[string][]string{}
	for _, item := range gitcmd.Items(text) {
		line, path, _ := strings.Cut(item, "\t")
		if strings.HasPrefix(line, "000000 ") {
			index[path] = nil
		} else {
			index[path] = append(index[path], line)
		}
	}
	return index
}

// head returns the branch that is checked out, or else the commit.
func (s *State) head() string { return cmp.Or(s.Branch, s.Commit) }

// tips returns all that HEAD, a ref or a stash names.
func (s *State) tips() []string {
	all := slices.Concat(slices.Collect(maps.Values(s.Refs)), s.Stashes, []string{s.Commit})
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(object string) bool { return object == "" })
}

// Short returns a ref's name as a person writes it, and an object's first characters.
func Short(name string) string {
	for _, prefix := range []string{"refs/heads/", "refs/tags/", "refs/remotes/", "refs/"} {
		if short, has := strings.CutPrefix(name, prefix); has {
			return short
		}
	}
	const enough = 7
	return name[:min(len(name), enough)]
}
