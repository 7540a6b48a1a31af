package gitstate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/gitcmd"
)

func (r *Reversal) moveStashes() (err error) {
	var returned []string
	for _, m := range r.Back {
		switch {
		case m.IsStash() && m.From != "":
			returned = append(returned, m.From)
			subject := Subjects(r.root, m.From)[m.From].Subject
			err = errors.Join(err, r.run("", "stash", "store", "--message", subject, m.From))
		case m.IsStash():
			err = errors.Join(err, r.dropStash(m.To))
		}
	}
	if err != nil || len(returned) == 0 {
		return err
	}
	return r.sortStashes(returned)
}

// stashes returns them newest first, and the message of each.
func (r *Reversal) stashes() (all []string, messages map[string]string, err error) {
	args := []string{"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", stashRef, "--"}
	log, err := gitcmd.AskInert(r.root, time.Time{}, args...)
	messages = map[string]string{}
	for line := range strings.Lines(log) {
		stash, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		all = append(all, stash)
		messages[stash] = message
	}
	return all, messages, err
}

// sortStashes puts those that have returned in their old places, so that `git stash pop` means what it did.
// git adds only at the top, so each that belongs above them is lifted.
func (r *Reversal) sortStashes(returned []string) error {
	all, messages, err := r.stashes()
	if err != nil {
		return err
	}
	// One that was made since has no old place, and so comes first.
	place := func(stash string) int { return slices.Index(r.before.Stashes, stash) }
	wanted := slices.SortedStableFunc(slices.Values(all), func(a, b string) int { return place(a) - place(b) })
	if slices.Equal(wanted, all) {
		return nil
	}
	hasPassedOne := false
	for _, stash := range slices.Backward(wanted) {
		if hasPassedOne {
			err = errors.Join(err, r.lift(stash, messages[stash]))
		}
		hasPassedOne = hasPassedOne || slices.Contains(returned, stash)
	}
	return err
}

// lift stores a stash again before it drops the older line, so that it is in the list at every moment.
func (r *Reversal) lift(stash, message string) error {
	if err := r.run("", "stash", "store", "--message", message, stash); err != nil {
		return err
	}
	all, _, err := r.stashes()
	if err != nil || len(all) == 0 || all[0] != stash {
		return err
	}
	if below := slices.Index(all[1:], stash); below >= 0 {
		return r.dropStashAt(below + 1)
	}
	return nil
}

func (r *Reversal) dropStash(stash string) error {
	all, _, err := r.stashes()
	if at := slices.Index(all, stash); err == nil && at >= 0 {
		return r.dropStashAt(at)
	}
	return err
}

func (r *Reversal) dropStashAt(at int) error {
	return r.run("", "stash", "drop", "--quiet", fmt.Sprintf("stash@{%d}", at))
}
