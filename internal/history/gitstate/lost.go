package gitstate

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

// Lost lists the objects that one state leads to and a later one does not, as `git rev-list --objects` does.
// Only a reflog keeps git from deleting them.
func Lost(root string, deadline time.Time, before, after *State) (string, error) {
	kept := after.tips()
	gone := slices.DeleteFunc(before.tips(), func(tip string) bool {
		_, isKept := slices.BinarySearch(kept, tip)
		return isKept
	})
	staged, err := lostStaged(root, deadline, before, after)
	if err != nil || len(gone) == 0 {
		return staged, err
	}
	question := strings.Join(gone, "\n") + "\n"
	if len(kept) > 0 {
		question += "^" + strings.Join(kept, "\n^") + "\n"
	}
	var answer strings.Builder
	args := []string{"rev-list", "--objects", "--ignore-missing", "--stdin"}
	err = gitcmd.RunInert(root, deadline, strings.NewReader(question), &answer, args...)
	return answer.String() + staged, err
}

// lostStaged leaves out what has been committed.
func lostStaged(root string, deadline time.Time, before, after *State) (string, error) {
	if !HasOtherStaged(before, after) {
		return "", nil
	}
	var question strings.Builder
	var candidates []string
	later := after.staged()
	for path, lines := range before.staged() {
		for _, line := range lines {
			words := strings.Fields(line)
			isUnstaged := !slices.Contains(later[path], line)
			if isUnstaged && words[0] != submoduleMode && !strings.Contains(path, "\n") {
				candidates = append(candidates, words[1]+" "+path+"\n")
				fmt.Fprintf(&question, "%s\n%s:%s\n", words[1], cmp.Or(after.Commit, Head), path)
			}
		}
	}
	if len(candidates) == 0 {
		return "", nil
	}
	var answer, lost strings.Builder
	args := []string{"cat-file", "--batch-check=%(objectname)"}
	err := gitcmd.RunInert(root, deadline, strings.NewReader(question.String()), &answer, args...)
	lines := strings.Split(answer.String(), "\n")
	for i, candidate := range candidates {
		if len(lines) > 2*i+1 && lines[2*i] != lines[2*i+1] && !strings.HasSuffix(lines[2*i], " missing") {
			lost.WriteString(candidate)
		}
	}
	return lost.String(), err
}

const submoduleMode = "160000"

// Pack writes the objects of such a list.
func Pack(root string, deadline time.Time, list string, to io.Writer) error {
	return gitcmd.RunInert(root, deadline, strings.NewReader(list), to, "pack-objects", "--stdout", "--quiet")
}

// Unpack gives the objects that Pack has written back to the repository.
func Unpack(root string, pack io.Reader) error {
	return gitcmd.RunInert(root, time.Time{}, pack, nil, "unpack-objects", "-q")
}

// Names reports whether such a list has a version of a path, or of anything in it.
func Names(list, path string) bool {
	for line := range strings.Lines(list) {
		_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if name != "" && (path == "." || name == path || strings.HasPrefix(name, path+"/")) {
			return true
		}
	}
	return false
}
