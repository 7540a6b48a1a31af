package watch

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
)

const (
	// patience is how long a command waits for its turn, and for the copies of the files that it names.
	patience     = 300 * time.Millisecond
	longPatience = 5 * time.Second
)

// Begin is called before a step. It reports whether the step is watched, and so needs an End.
func (s *Store) Begin(step Step) (needsEnd bool) {
	dirs := s.Entries.Dirs
	if !s.Entries.Enabled || dirs.Home == "" {
		return false
	}
	onlyReads, digest := step.Step.Only == checkpoint.Reads, s.digest()
	if onlyReads && readHeader(filepath.Join(dirs.State, inState)).isAtRest(digest) {
		return false
	}
	_ = dirs.WriteInStore(inState, func(root string) error {
		if onlyReads && readHeader(root).isAtRest(digest) {
			return nil
		}
		err := update(root, patience, func(st *state) {
			l := &look{Store: s, state: st, at: step.Step.Time, deadline: step.Step.Time.Add(patience)}
			l.settle(step.Step.Ending)
			if !onlyReads {
				st.Steps = append(st.Steps, &step)
			}
			l.renew(true)
		})
		needsEnd = err == nil && !onlyReads
		if errors.Is(err, errBusy) {
			return nil // a stand-in is no cure for that
		}
		return err
	})
	return needsEnd
}

// End turns what has changed into entries, and lets go of the files of the steps that are over.
func (s *Store) End(e checkpoint.Ending) {
	s.lookEverywhere(func(l *look) { l.settle(e) })
}

// Accept takes the files as they are now, with no entry for what has changed.
func (s *Store) Accept() {
	s.lookEverywhere(func(l *look) { l.changes() })
}

// lookEverywhere begins to watch nothing, so that a person's `agentsh log` copies no file that was forgotten.
func (s *Store) lookEverywhere(do func(*look)) {
	if !s.Entries.Enabled {
		return
	}
	// The first root to see a change names its author, so one in which steps run comes first.
	roots := s.Roots()
	slices.SortStableFunc(roots, func(a, b string) int {
		return cmp.Compare(readHeader(b).running, readHeader(a).running)
	})
	for _, root := range roots {
		if readHeader(root).isAtRest(s.digest()) {
			continue
		}
		_ = update(root, patience, func(st *state) {
			l := &look{Store: s, state: st, at: time.Now()}
			do(l)
			l.renew(false)
		})
	}
}

// look is one comparison of a root's files with the present ones.
type look struct {
	*Store
	*state
	at time.Time
	// deadline is zero if no command waits.
	deadline time.Time
	// present is the digest from before the files were compared.
	present uint64
	// stale are the files whose copies are no longer of the present version.
	stale map[*file]bool
	// isUnsettled: a change could not be kept, and so has to be found again.
	isUnsettled bool
}

// change is a file that is no longer as it was seen.
type change struct {
	*file
	now checkpoint.Status
}

func (l *look) changes() (list []change) {
	l.present, l.stale = l.Store.digest(), map[*file]bool{}
	for _, f := range l.Files {
		if f.IsAlways && l.present == l.state.digest {
			continue
		}
		now := checkpoint.StatusOf(string(f.Path))
		wasFresh := isFresh(now)
		switch {
		case f.hasChanged(l.root, now):
			list = append(list, change{f, now})
			l.stale[f] = true
		case stampOf(now) != 0:
			f.Stamp, f.IsFresh = stampOf(now), wasFresh
		}
	}
	return list
}

// settle gives each change to its author, and then drops the steps that are over.
func (l *look) settle(e checkpoint.Ending) {
	byAuthor := map[*Step][]change{}
	for _, c := range l.withoutKept(l.changes()) {
		author := authorOf(l.Steps, c.Path, c.now)
		byAuthor[author] = append(byAuthor[author], c)
	}
	for author, changes := range byAuthor {
		if l.keep(author, changes) == nil {
			continue
		}
		l.isUnsettled = true
		for _, c := range changes {
			delete(l.stale, c.file)
		}
	}
	l.Steps = slices.DeleteFunc(l.Steps, func(step *Step) bool { return step.isOver(e) })
}

// renew brings the files in line with what is to be watched now.
func (l *look) renew(mayAdd bool) {
	known := map[effect.Path]*file{}
	for _, f := range l.Files {
		known[f.Path] = f
	}
	always := l.alwaysWatched()
	wanted := slices.Clone(always)
	for _, step := range l.Steps {
		wanted = append(wanted, step.Targets...)
	}
	l.Files = nil
	l.state.digest = l.present
	skip, isListed := l.Entries.Dirs.Skip(l.Entries.Skip), map[effect.Path]bool{}
	isSecret := secretsAmong(wanted)
	for i, t := range wanted {
		if t.IsCovered || isListed[t.Path] || isSkipped(skip.Matches, string(t.Path)) {
			continue
		}
		isListed[t.Path] = true
		f, isAlways := known[t.Path], i < len(always)
		switch {
		case f == nil && !mayAdd:
			l.state.digest = 0
			continue
		case f == nil, l.stale[f], f.WhyNot == whyCredential && !isSecret[t.Path]:
			f = l.take(t.Path, isAlways, isSecret[t.Path])
		}
		f.IsAlways = isAlways
		l.Files = append(l.Files, f)
		if l.isUnsettled || (isAlways && f.IsFresh) {
			l.state.digest = 0
		}
	}
}

// alwaysWatched resolves the links anew only if something has changed.
func (l *look) alwaysWatched() (list []Target) {
	if l.present == l.state.digest {
		for _, f := range l.Files {
			if f.IsAlways {
				list = append(list, Target{Path: f.Path})
			}
		}
		return list
	}
	for _, name := range l.Always {
		for _, path := range RealPaths(name) {
			list = append(list, Target{Path: effect.Path(path)})
		}
	}
	return list
}

// secretsAmong returns the paths that nobody has reason to copy.
func secretsAmong(targets []Target) map[effect.Path]bool {
	isSecret := map[effect.Path]bool{}
	for _, t := range targets {
		wasSecret, isKnown := isSecret[t.Path]
		isSecret[t.Path] = t.IsSecret && (wasSecret || !isKnown)
	}
	return isSecret
}

func isSkipped(matches func(string) bool, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if matches(path) {
			return true
		}
	}
	return false
}

// take returns the record of a file as it is now, with a new copy if it can have one.
func (l *look) take(path effect.Path, isAlways, isSecret bool) *file {
	now := checkpoint.StatusOf(string(path))
	f := &file{Path: path, Stamp: stampOf(now), IsFresh: isFresh(now), Since: l.at}
	switch {
	case f.Stamp == 0:
	case isSecret:
		f.WhyNot = whyCredential
	case now.Size > l.room():
		f.WhyNot = whyTooLarge
	case !isAlways && !l.deadline.IsZero() && time.Now().After(l.deadline):
		f.WhyNot = whyLate
	default:
		const blockSize = 4096
		f.Copy, f.Used = copyPrefix+checkpoint.NewID(), now.Size+blockSize
		if keep.CopyAside(string(path), f.copyIn(l.root)) != nil {
			_ = os.Remove(f.copyIn(l.root))
			f.Copy, f.Used, f.WhyNot = "", 0, whyFailed
		}
	}
	return f
}

// room is the size of the largest file that can still be copied. All copies get a fifth of max_size.
func (l *look) room() int64 {
	left := l.Entries.MaxSize / 5
	for _, f := range l.Files {
		left -= f.Used
	}
	const alwaysFits = 1 << 20
	return min(LargestFile, left, max(files.Room(l.root), alwaysFits))
}
