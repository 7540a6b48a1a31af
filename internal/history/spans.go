package history

import (
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// span is the time from one checkpoint to the next, or to now. All changes lie in spans, and each has one author.
type span struct {
	view *view
	// to is nil for the present.
	from, to *checkpoint.Step
	// running are the steps that may have written meanwhile, newest first.
	running []*checkpoint.Step
	// index counts the spans that are newer.
	index int
	// between is the author of what none of them can have changed.
	between Author

	// all are its changes, once they have been asked for.
	all      []checkpoint.Change
	isDiffed bool
}

// Author says who has made a change that is no step's.
type Author string

const (
	// Other is anybody but the agents, whose hooks have been reporting their edits.
	Other Author = "other"
	// Unknown may be an agent's edit tool, a person, or one of two steps that ran at once.
	Unknown Author = "unknown"
)

func (s *span) before() checkpoint.Tree { return s.view.treeOf(s.from) }

func (s *span) after() checkpoint.Tree {
	if s.to == nil {
		return s.view.now()
	}
	return s.view.treeOf(s.to)
}

func (s *span) changes(scope checkpoint.Scope) []checkpoint.Change {
	if len(scope) > 0 {
		return checkpoint.Diff(s.before(), s.after(), scope)
	}
	if !s.isDiffed {
		s.all, s.isDiffed = checkpoint.Diff(s.before(), s.after(), nil), true
	}
	return s.all
}

// finish completes the span's checkpoints, if they had to be cut short and nobody has done so.
func (s *span) finish() {
	s.from, s.isDiffed = s.view.Checkpoints.Finished(s.from), false
	if s.to != nil {
		s.to = s.view.Checkpoints.Finished(s.to)
	}
}

// authorOf returns the step that has made a change, or else nil and who has.
func (s *span) authorOf(c checkpoint.Change) (*checkpoint.Step, Author) {
	var able, naming []*checkpoint.Step
	for _, step := range s.running {
		isNamed := s.view.names(step, c)
		switch {
		case step.IsRewind:
			return step, ""
		case step.Only == checkpoint.Edits && !isNamed:
		case c == ofGit && isNamed:
			naming = append(naming, step) // deleting a file in git's folder changes its state too
		case step.Only == checkpoint.Deletes && c.After.Kind.IsKnown() && c.After.Kind != checkpoint.Absent:
		case isNamed:
			naming = append(naming, step)
		default:
			able = append(able, step)
		}
	}
	if len(naming) > 0 {
		able = naming
	}
	switch {
	case len(able) == 0:
		return nil, s.between
	case slices.ContainsFunc(able[1:], func(step *checkpoint.Step) bool { return step.Session != able[0].Session }):
		return nil, Unknown
	}
	return able[0], ""
}

// names reports whether a step names a changed path, or a file for which that is a new folder or git's own.
func (v *view) names(step *checkpoint.Step, c checkpoint.Change) bool {
	changed := path.Join(v.placeIn(step), c.Path)
	named := step.Paths
	if named == nil {
		named = strings.Fields(strings.ReplaceAll(step.Command, ";", " "))
	}
	return slices.ContainsFunc(named, func(name string) bool {
		isAbove := c.Path == "." || strings.HasPrefix(name, changed+"/")
		isNewFolder := step.Only == checkpoint.Edits && !c.After.HasContent()
		isWayToIt := isAbove && (isNewFolder || c == ofGit)
		return name == changed || strings.HasPrefix(changed, name+"/") || isWayToIt
	})
}

// isOneStepsAlone is true if no change in the span can be anybody else's.
func (s *span) isOneStepsAlone() bool { return len(s.running) == 1 && s.running[0].Only == "" }

// timeline reads a view's checkpoints, newest first, as far as they are asked for.
type timeline struct {
	view   *view
	next   func() (*checkpoint.Step, bool)
	points []*checkpoint.Step
	// replaced are the steps that a hook has announced, and that their shells have then recorded themselves.
	replaced map[string]bool
}

// at returns nil past the oldest.
func (t *timeline) at(index int) *checkpoint.Step {
	for len(t.points) <= index {
		point, has := t.next()
		if !has {
			return nil
		}
		t.vouch(point)
		t.points = append(t.points, point)
		t.replaced[point.Replaces] = point.Replaces != ""
	}
	return t.points[index]
}

// vouch makes an agent's early start as good as the next line, if that one's hooks have turned out to report.
func (t *timeline) vouch(point *checkpoint.Step) {
	if point.EarlyRun != "" && t.replaced[point.ID] {
		point.IsSeen = t.points[len(t.points)-1].IsSeen
	}
	for _, id := range point.VouchesFor {
		t.replaced[id] = true
	}
}

// spans yields a view's, newest first, each with whether its first checkpoint begins a step.
func (v *view) spans() iter.Seq2[*span, bool] {
	return func(yield func(*span, bool) bool) {
		next, stop := iter.Pull(v.steps())
		defer stop()
		t := &timeline{view: v, next: next, replaced: map[string]bool{}}
		var to *checkpoint.Step
		for i := 0; t.at(i) != nil; i++ {
			s := &span{view: v, from: t.at(i), to: to, index: i, running: t.runningAfter(i), between: Unknown}
			isEndSeen := to == nil || to.IsSeen
			if s.from.IsSeen && isEndSeen {
				s.between = Other
			}
			s.dropOverdue()
			if !yield(s, s.from.BeginsStep() && !t.isRepeated(i)) {
				return
			}
			to = s.from
		}
	}
}

// dropOverdue is for a step whose hook should have told of its end long before, as when a person has declined it.
func (s *span) dropOverdue() {
	end := time.Now()
	if s.to != nil {
		end = s.to.Time
	}
	isOverdue := func(step *checkpoint.Step) bool {
		hasHook := step.IsAnnounced || step.Replaces != ""
		return hasHook && end.Sub(step.Time) > checkpoint.LongestStep+time.Minute
	}
	if slices.ContainsFunc(s.running, isOverdue) {
		s.running, s.between = slices.DeleteFunc(s.running, isOverdue), Unknown
	}
}

// isRepeated is true of a step whose command has another: that of its shell, or the one in the project itself.
func (t *timeline) isRepeated(index int) bool {
	step := t.at(index)
	if t.replaced[step.ID] {
		return true
	}
	// A command that was recorded both here and above has one time.
	return t.view.isFromAbove(step) && index > 0 && t.at(index-1).Time.Equal(step.Time)
}

// runningAfter asks the project's last line up to an index, and that of each folder above.
func (t *timeline) runningAfter(index int) (running []*checkpoint.Step) {
	from := t.at(index)
	if from.IsDamaged {
		return []*checkpoint.Step{from}
	}
	asked, sought := map[string]bool{}, map[string]bool{}
	for i := index; t.at(i) != nil && (len(sought) > 0 || len(asked) <= len(t.view.above)); i++ {
		point := t.at(i)
		if !point.IsDamaged && from.Time.Sub(point.Time) > checkpoint.LongestStep {
			break
		}
		// A step that knows nothing of its end has ended at the next checkpoint of any folder.
		tellsWhatRuns := i == index || point.Session != ""
		if !asked[point.Project.Key] && tellsWhatRuns {
			for _, id := range point.RunningAfter() {
				sought[id] = true
			}
		}
		asked[point.Project.Key] = true
		if sought[point.ID] && !t.isRepeated(i) {
			running = append(running, point)
		}
		delete(sought, point.ID)
	}
	return running
}

// commands yields a row for each step and for what lies between them, newest first, as yet without entries.
func (v *view) commands() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		during := map[string][]*span{}
		for s, beginsStep := range v.spans() {
			for _, step := range s.running {
				during[step.ID] = append(during[step.ID], s)
			}
			between := &Row{Step: s.from, Between: s.otherAuthor(), view: v, spans: []*span{s}}
			if between.Between != "" && !yield(between) {
				return
			}
			if beginsStep && !yield(&Row{Step: s.from, view: v, spans: during[s.from.ID]}) {
				return
			}
			delete(during, s.from.ID)
		}
	}
}

// otherAuthor returns who may have changed files in the span besides its steps, or "".
func (s *span) otherAuthor() Author {
	mayChangeAny := func(step *checkpoint.Step) bool { return step.Only == "" }
	switch {
	case s.isOneStepsAlone():
		return ""
	case slices.ContainsFunc(s.running, mayChangeAny):
		return Unknown // steps overlap
	}
	return s.between
}
