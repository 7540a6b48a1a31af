package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// Each line of a log says which earlier steps were still running at its checkpoint. So whoever
// reads it knows, for the time up to the next line, who may have changed a file.

// LongestStep is when a step counts as over, though its command goes on. Few agents wait longer for one.
const LongestStep = 10 * time.Minute

// Ending names the steps that have come to their end. Those whose shell is gone have too.
type Ending struct {
	// Shell, if not 0, is one that has exited or is back at its prompt.
	Shell int
	// Session, if not empty, ends the steps that its hooks have announced: that of one Call, or all for "".
	Session, Call string
}

// mayWrite is false of a line that begins no step, and of a step that needs no end.
func (s *Step) mayWrite() bool {
	return s.BeginsStep() && !s.IsDamaged && s.Only != Reads
}

// RunningAfter returns the ids of the steps that may change files from this checkpoint to the next.
func (s *Step) RunningAfter() []string {
	if s.mayWrite() {
		return append([]string{s.ID}, s.Running...)
	}
	return s.Running
}

// open returns a project's last line, or nil, and the steps that were running after it, newest first.
func (s *Store) open(project Project) (last *Step, running []*Step) {
	var ids []string
	for step := range s.Steps(project) {
		if step.IsDamaged {
			continue
		}
		if last == nil {
			last, ids = step, step.RunningAfter()
		}
		if slices.Contains(ids, step.ID) {
			running = append(running, step)
		}
		if len(running) == len(ids) || last.Time.Sub(step.Time) > LongestStep {
			break
		}
	}
	return last, running
}

func (e Ending) ends(step *Step) bool {
	switch {
	case step.IsAnnounced:
		mayBeTheCall := e.Call == "" || step.Call == "" || step.Call == e.Call
		return step.Session == e.Session && mayBeTheCall
	case step.Shell == 0, step.Shell == e.Shell:
		return true
	}
	born, err := proc.StartOf(step.Shell)
	return err != nil || born != step.Born
}

// HasEnded reports whether a step is over that may have written files, and no checkpoint has followed yet.
func (s *Store) HasEnded(project Project, e Ending) bool {
	_, running := s.open(project)
	return slices.ContainsFunc(running, func(step *Step) bool {
		return time.Since(step.Time) < 2*LongestStep && (e.ends(step) || time.Since(step.Time) >= LongestStep)
	})
}

// join fills in what a new line takes over from the log. It reports whether the line is still needed.
func (s *Store) join(step *Step) (isNeeded bool) {
	last, running := s.open(step.Project)
	if last != nil {
		step.Unseen, step.IsSeen = last.Unseen, last.IsSeen
	}
	if last != nil && last.EarlyRun != "" {
		s.vouch(step)
	}
	if announced := step.announcedAmong(running); announced != nil {
		step.Replaces, step.Call = announced.ID, announced.Call
	}
	hasEnded := false
	for _, other := range running {
		switch {
		case other.ID == step.Replaces:
		case step.Ending.ends(other):
			hasEnded = true
		case step.Time.Sub(other.Time) >= LongestStep:
			// It goes on, so nobody knows who changes files for a while.
			hasEnded = true
			step.Unseen, step.IsSeen = step.Time, false
		default:
			step.Running = append(step.Running, other.ID)
		}
	}
	if step.IsAgents() {
		if !step.ReportsEdits {
			step.Unseen = step.Time
		}
		step.IsSeen = step.Time.Sub(step.Unseen) >= Pause
	}
	return hasEnded || !step.IsEnd
}

// announcedAmong returns the step by which a hook has announced this shell's command, or nil.
func (s *Step) announcedAmong(running []*Step) (found *Step) {
	if s.Shell == 0 || !s.mayWrite() {
		return nil
	}
	for _, other := range running {
		isCandidate := other.IsAnnounced && other.Only != Edits && !other.IsTool && other.Session == s.Session
		if isCandidate && (found == nil || found.Command != s.Command) {
			found = other
		}
	}
	return found
}

// add writes a new line. Those of commands that start at once must each see the other.
func (s *Store) add(step *Step) error {
	turn := flock.New(step.shelf.of(step.Project, "turn"))
	const patience = 20 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, _ = turn.TryLockContext(ctx, time.Millisecond)
	defer turn.Close()
	if !s.join(step) {
		return nil
	}
	return step.write()
}

// Busy returns the projects in which a step may still be running.
func (s *Store) Busy() (list []Project) {
	for _, sh := range s.shelves() {
		entries, _ := os.ReadDir(sh.path("projects"))
		for _, entry := range entries {
			project := Project{Key: entry.Name()}
			isListed := slices.ContainsFunc(list, func(other Project) bool { return other.Key == project.Key })
			if isListed || isOlder(sh.of(project, "steps"), 2*LongestStep) {
				continue
			}
			if project.Path = s.readNote(project, "root"); filepath.IsAbs(project.Path) {
				list = append(list, project)
			}
		}
	}
	return list
}
