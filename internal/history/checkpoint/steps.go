package checkpoint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// Step is a command, with the project's files as they were just before it.
type Step struct {
	ID    string    `json:"id"`
	Time  time.Time `json:"time"`
	Agent string    `json:"agent"`
	// Command holds only programs, their subcommands, and paths in the project.
	Command string `json:"command"`
	// Tree is the listing of the project's root, and Head the commit that was checked out.
	Tree Hash   `json:"tree"`
	Head string `json:"head,omitempty"`
	// Missed counts the names that there was no time for. Finished: no more of them can be had.
	Missed   int64 `json:"missed,omitempty"`
	Finished bool  `json:"finished,omitempty"`
	// IsRewind: the command is agentsh's own, and so no part of an agent's work.
	IsRewind bool `json:"rewind,omitempty"`
	// Continues: only thinning has made the pause before it.
	Continues bool `json:"continues,omitempty"`

	Project string `json:"-"`
	shelf   shelf
}

// pause is how long agents must rest for a new stretch of work to begin.
const pause = 3 * time.Hour

// Follows reports whether a step is in the same stretch of work as the one before it.
func (s *Step) Follows(earlier *Step) bool { return s.Continues || s.Time.Sub(earlier.Time) < pause }

func (s *Step) begin(sh shelf, project string) {
	s.ID, s.Project, s.shelf = fmt.Sprintf("%08x", rand.Uint32()), project, sh
}

func (s *Step) setRoot(root Entry) {
	if root.Kind != Folder {
		root = Entry{Kind: Missed}
	}
	s.Tree, s.Missed = root.Object, root.missed()
}

func (s *Step) root() Entry {
	if s.Tree == (Hash{}) {
		return Entry{Kind: Missed}
	}
	return Entry{Kind: Folder, Object: s.Tree, Size: s.Missed}
}

// TreeOf returns the files before a step.
func (s *Store) TreeOf(step *Step) Tree { return Tree{root: step.root(), store: s, shelf: step.shelf} }

// write appends the step. A later line with the same id takes the place of an earlier one.
func (s *Step) write() error {
	line, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return appendLine(s.shelf.of(s.Project, "steps"), line)
}

// lines yields those of a file, the last first. It reads only as far as they are wanted.
func lines(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := files.OpenQuietly(path)
		if err != nil {
			return
		}
		defer file.Close()
		end, _ := file.Seek(0, io.SeekEnd)
		const chunk = 32 << 10
		var buffer, rest []byte
		for end > 0 {
			start := max(end-chunk, 0)
			buffer = append(slices.Grow(buffer[:0], chunk)[:end-start], rest...)
			if _, err := file.ReadAt(buffer[:end-start], start); err != nil {
				return
			}
			text := buffer
			for cut := bytes.LastIndexByte(text, '\n'); cut >= 0; cut = bytes.LastIndexByte(text, '\n') {
				if cut+1 < len(text) && !yield(text[cut+1:]) {
					return
				}
				text = text[:cut]
			}
			end, rest = start, append(rest[:0], text...)
		}
		yield(rest)
	}
}

// newest returns a project's steps on the shelf, newest first, until stop is true of one. A damaged line costs only itself.
func (sh shelf) newest(project string, stop func(count int, line []byte) bool) (list []*Step) {
	seen := map[string]bool{}
	for line := range lines(sh.of(project, "steps")) {
		step := &Step{Project: project, shelf: sh}
		if json.Unmarshal(line, step) == nil && step.ID != "" && !seen[step.ID] {
			list, seen[step.ID] = append(list, step), true
			if stop(len(list), line) {
				break
			}
		}
	}
	return sorted(list)
}

func sorted(list []*Step) []*Step {
	slices.SortStableFunc(list, func(a, b *Step) int { return b.Time.Compare(a.Time) })
	return list
}

func (sh shelf) steps(project string) []*Step {
	return sh.newest(project, func(int, []byte) bool { return false })
}

// Steps returns at most so many of a project's steps, newest first.
func (s *Store) Steps(project string, most int) (list []*Step) {
	for _, sh := range s.shelves() {
		// A step that was finished later stands out of its order, so some more are read.
		const slack = 16
		list = append(list, sh.newest(project, func(count int, _ []byte) bool { return count-slack >= most })...)
	}
	return sorted(list)[:min(most, len(list))]
}

// StepsFrom returns a project's steps from one on, and some before it, newest first.
func (s *Store) StepsFrom(first *Step) (list []*Step) {
	for _, sh := range s.shelves() {
		list = append(list, sh.newest(first.Project, func(_ int, line []byte) bool {
			return hasID(line, first.ID) && !bytes.Contains(line, []byte(`"finished"`))
		})...)
	}
	return sorted(list)
}

func hasID(line []byte, start string) bool {
	id, isStep := bytes.CutPrefix(line, []byte(`{"id":"`))
	return isStep && len(id) >= len(start) && string(id[:len(start)]) == start
}

// Find returns the steps, of any project, whose id starts so.
func (s *Store) Find(start string) (found []*Step) {
	start = strings.ToLower(start)
	for _, sh := range s.shelves() {
		for _, project := range sh.projects() {
			for line := range lines(sh.of(project, "steps")) {
				if !hasID(line, start) {
					continue
				}
				step := &Step{Project: project, shelf: sh}
				if json.Unmarshal(line, step) == nil && !slices.ContainsFunc(found, func(other *Step) bool { return other.ID == step.ID }) {
					found = append(found, step)
				}
			}
		}
	}
	return found
}

// StartOf returns the first step of the newest stretch of agents' work, or nil. The steps are newest first.
func StartOf(steps []*Step) (start *Step) {
	for _, step := range steps {
		switch {
		case step.IsRewind:
		case start != nil && !start.Follows(step):
			return start
		default:
			start = step
		}
	}
	return start
}
