package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// lines yields those of a file, the last first. It reads only as far as they are wanted.
func lines(path string, fail func(error)) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := files.OpenQuietly(path)
		if errors.Is(err, fs.ErrNotExist) {
			return
		}
		if err != nil {
			fail(err)
			return
		}
		defer file.Close()
		end, err := file.Seek(0, io.SeekEnd)
		if err != nil {
			fail(err)
		}
		const chunk = 32 << 10
		var buffer, rest []byte
		for end > 0 {
			start := max(end-chunk, 0)
			buffer = append(slices.Grow(buffer[:0], chunk)[:end-start], rest...)
			if _, err := file.ReadAt(buffer[:end-start], start); err != nil {
				fail(err)
				return
			}
			// The first part may be only the end of a line.
			parts := bytes.Split(buffer, []byte("\n"))
			for _, line := range slices.Backward(parts[1:]) {
				if len(line) > 0 && !yield(line) {
					return
				}
			}
			end, rest = start, append(rest[:0], parts[0]...)
		}
		if len(rest) > 0 {
			yield(rest)
		}
	}
}

// log yields a project's steps on the shelf, the last first. They go by their place in the file, and not
// by their times, since a clock can be set back.
// A log that cannot be read to its start ends in a damaged step.
func (sh shelf) log(project Project) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		hasFailed := false
		for step := range sh.readLog(project, func(error) { hasFailed = true }) {
			if !yield(step) {
				return
			}
		}
		if hasFailed {
			yield(&Step{Project: project, shelf: sh, IsDamaged: true})
		}
	}
}

func (sh shelf) readLog(project Project, fail func(error)) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		// A step that was finished later has a second line further on, which takes the place of its first.
		var finished []*Step
		seen := map[string]bool{}
		for line := range lines(sh.of(project, "steps"), fail) {
			step := sh.parse(project, line)
			switch {
			case seen[step.ID]:
			case step.Finished:
				finished = append(finished, step)
				slices.SortStableFunc(finished, func(a, b *Step) int { return b.Time.Compare(a.Time) })
			}
			for len(finished) > 0 && !step.Finished && !step.IsDamaged && !finished[0].Time.Before(step.Time) {
				if !yield(finished[0]) {
					return
				}
				finished = finished[1:]
			}
			isNew := !seen[step.ID] && !step.Finished
			seen[step.ID] = !step.IsDamaged
			if isNew && !yield(step) {
				return
			}
		}
		for _, step := range finished {
			if !yield(step) {
				return
			}
		}
	}
}

func (sh shelf) parse(project Project, line []byte) *Step {
	step := &Step{Project: project, shelf: sh}
	if json.Unmarshal(line, step) != nil || step.ID == "" {
		return &Step{Project: project, shelf: sh, IsDamaged: true}
	}
	return step
}

func (sh shelf) steps(project Project) []*Step { return slices.Collect(sh.log(project)) }

// Steps yields a project's steps, the last first. It reads only as far as they are wanted.
func (s *Store) Steps(project Project) iter.Seq[*Step] {
	var logs []iter.Seq[*Step]
	for _, sh := range s.shelves() {
		logs = append(logs, sh.log(project))
	}
	return joinLogs(logs)
}

// joinLogs yields each step once. It is on two shelves if a process was killed as it moved them.
func joinLogs(logs []iter.Seq[*Step]) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		seen := map[string]bool{}
		for step := range Merge(logs, func(step *Step) time.Time { return step.Time }) {
			if !seen[step.ID] && !yield(step) {
				return
			}
			seen[step.ID] = !step.IsDamaged
		}
	}
}

// Merge joins lists that are each newest first, and keeps the order of each. What has no time comes at once.
func Merge[T any](lists []iter.Seq[T], timeOf func(T) time.Time) iter.Seq[T] {
	if len(lists) == 1 {
		return lists[0]
	}
	type head struct {
		item T
		next func() (T, bool)
	}
	return func(yield func(T) bool) {
		var heads []head
		for _, list := range lists {
			next, stop := iter.Pull(list)
			defer stop()
			if item, has := next(); has {
				heads = append(heads, head{item, next})
			}
		}
		for len(heads) > 0 {
			at := 0
			for i, h := range heads {
				newest := timeOf(heads[at].item)
				if !newest.IsZero() && (timeOf(h.item).IsZero() || timeOf(h.item).After(newest)) {
					at = i
				}
			}
			if !yield(heads[at].item) {
				return
			}
			var has bool
			if heads[at].item, has = heads[at].next(); !has {
				heads = slices.Delete(heads, at, at+1)
			}
		}
	}
}
