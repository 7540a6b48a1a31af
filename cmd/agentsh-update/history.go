package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// history is the commits that a tip reaches, the tip first.
type history struct {
	commits []*object.Commit
	has     map[plumbing.Hash]bool
}

// walk stops at shallow commits, whose parents a clone does not have.
func (c *checkout) walk(objects storer.EncodedObjectStorer, tip plumbing.Hash) (history, error) {
	h := history{has: map[plumbing.Hash]bool{tip: true}}
	shallow, err := c.repo.Storer.Shallow()
	if err != nil {
		return h, err
	}
	for queue := []plumbing.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		commit, err := object.GetCommit(objects, queue[0])
		if err != nil {
			return h, c.unsupported(fmt.Sprintf("missing the commit %s (%v)", short(queue[0]), err))
		}
		h.commits = append(h.commits, commit)
		for _, parent := range commit.ParentHashes {
			if !h.has[parent] && !slices.Contains(shallow, commit.Hash) {
				h.has[parent], queue = true, append(queue, parent)
			}
		}
	}
	return h, nil
}

// newCommits returns the subjects that a fast-forward to tip brings; none if
// the branch has them all.
func (c *checkout) newCommits(objects storer.EncodedObjectStorer, b branch, tip plumbing.Hash) (subjects []string, err error) {
	ours, err := c.walk(objects, b.head)
	if err != nil {
		return nil, err
	}
	theirs, err := c.walk(objects, tip)
	if err != nil {
		return nil, err
	}
	known := c.resolve(b.tracking)
	switch rewritten := !known.IsZero() && !theirs.has[known]; {
	case theirs.has[b.head]:
	case rewritten:
		return nil, fmt.Errorf("the history of upstream has been rewritten; if you trust that, run `git fetch && git reset --keep @{upstream} && ./install.sh` in %s", c.root)
	case ours.has[tip]:
		return nil, nil
	default:
		return nil, fmt.Errorf("%s has commits of its own, and has diverged from upstream; run `git pull --rebase && ./install.sh` in %s", b.name.Short(), c.root)
	}
	// In a shallow clone, a merged branch also reaches what lies below the cut.
	oldest := ours.commits[len(ours.commits)-1]
	for _, parent := range oldest.ParentHashes {
		if below, err := c.walk(objects, parent); err == nil {
			for hash := range below.has {
				ours.has[hash] = true
			}
		}
	}
	for _, commit := range theirs.commits {
		if !ours.has[commit.Hash] {
			subject, _, _ := strings.Cut(commit.Message, "\n")
			subjects = append(subjects, printable(subject))
		}
	}
	return subjects, nil
}

// printable keeps upstream's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

func short(hash plumbing.Hash) string { return hash.String()[:7] }
