package keep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Keeping is what became of a loss.
type Keeping struct {
	// Notice is a line for the agent, or empty.
	Notice string
	// TooLarge, if not nil, is the harm in letting the command run. Nothing has been kept then.
	TooLarge *effect.Harm

	store *Store
	entry *Entry // nil if nothing was kept
	// kept are the files of the entry's paths, and guessedGit says which of its repositories are guesses.
	kept       []effect.File
	guessedGit []bool
}

// HasEntry reports whether anything was kept.
func (k *Keeping) HasEntry() bool { return k.entry != nil }

// Keep saves a loss under the record e. What cannot be kept is logged as such, and the
// command runs all the same; but if mayRefuse, a loss that is too large to copy is not.
func (s *Store) Keep(e Entry, loss effect.Effect, mayRefuse bool) *Keeping {
	result := &Keeping{store: s}
	if !s.Enabled || loss.IsEmpty() {
		return result
	}
	k := &keeper{store: s, entry: e, skip: newSkipper(s), failure: loss.Err, mayRefuse: mayRefuse}
	k.keep(loss)
	if k.tooLarge != nil {
		result.TooLarge = k.tooLarge
		return result
	}
	if k.entry.Outcome == Kept {
		result.entry, result.kept = &k.entry, k.kept
		for _, r := range k.entry.Git {
			result.guessedGit = append(result.guessedGit, r.Guessed)
		}
		watchForGrowth(&k.entry, k.kept)
	}
	result.Notice = cmp.Or(s.noteFailure(e, k), k.spaceNotice())
	return result
}

func (s *Store) noteFailure(e Entry, k *keeper) (notice string) {
	if k.failure == nil {
		return ""
	}
	e.Outcome, e.Why = NotKept, names.Show(k.failure.Error())
	e.SetPaths(k.missed)
	_ = s.Note(&e)
	what := "what this command destroys"
	if len(k.missed) > 0 {
		what = names.Some("path", k.missed)
	}
	return fmt.Sprintf("%s could not be kept for undo: %s", what, e.Why)
}

// spaceNotice tells an agent that may be deleting to make room.
func (k *keeper) spaceNotice() string {
	const noticeable, noticeableOnTightDisk = 100e6, 1 << 20
	isTight := func() bool {
		return files.Shortfall(k.entry.folder) > 0 || k.used > files.HalfOfRoom(k.entry.folder, k.used)
	}
	isGuess := !slices.ContainsFunc(k.kept, func(f effect.File) bool { return f.Certainty != effect.Guessed })
	if k.entry.Outcome != Kept || isGuess || k.used < noticeableOnTightDisk || k.used < noticeable && !isTight() {
		return ""
	}
	return fmt.Sprintf("%s stay on disk for `agentsh undo`; the user can free them with `agentsh undo --forget %s`", names.Size(k.used), k.entry.ID)
}

var (
	errOverMaxSize = errors.New("it is larger than max_size under [undo]")
	errDiskFull    = errors.New("the disk is too full for a copy")
)
