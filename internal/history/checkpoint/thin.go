package checkpoint

import (
	"cmp"
	"maps"
	"slices"
)

// isPrecious returns the steps that outlast the others: each project's start, its newest, and its last rewind.
func isPrecious(steps []*Step) map[*Step]bool {
	byProject, precious := map[string][]*Step{}, map[*Step]bool{}
	for _, step := range steps {
		byProject[step.Project.Key] = append(byProject[step.Project.Key], step)
	}
	for _, own := range byProject {
		precious[own[0]], precious[StartOf(slices.Values(own))] = true, true
		if at := slices.IndexFunc(own, func(step *Step) bool { return step.IsRewind }); at >= 0 {
			precious[own[at]] = true
		}
	}
	return precious
}

// span is the steps from first to last, which are all that need some objects.
type span struct{ first, last int }

// thin returns the steps that fit into limit. Those of each project stand together, newest first.
func (s *Store) thin(steps []*Step, sizes map[Hash]int64, limit int64) []*Step {
	for precious := isPrecious(steps); ; {
		total, churn := s.measure(steps, precious, sizes)
		if total <= limit {
			return steps
		}
		// The most space for the fewest steps goes first.
		spans := slices.SortedFunc(maps.Keys(churn), func(a, b span) int {
			return cmp.Or(cmp.Compare(churn[b]/int64(b.last-b.first+1), churn[a]/int64(a.last-a.first+1)), b.first-a.first)
		})
		doomed := map[*Step]bool{}
		for _, sp := range spans {
			// Small steps would cure no shortage that the precious ones cause, and only be lost.
			if total <= limit || churn[sp] < (total-limit)/1000 {
				break
			}
			for _, step := range steps[sp.first : sp.last+1] {
				doomed[step] = !precious[step]
			}
			total -= churn[sp]
		}
		if len(doomed) == 0 {
			idle := longestIdle(steps)
			if idle == "" || total <= s.budget() {
				return steps
			}
			for _, step := range steps {
				doomed[step] = step.Project.Key == idle
			}
		}
		steps = slices.DeleteFunc(steps, func(step *Step) bool { return doomed[step] })
	}
}

// longestIdle returns the project that has been left alone the longest, or "" if there is only one.
func longestIdle(steps []*Step) (project string) {
	newest := slices.CompactFunc(slices.Clone(steps), func(a, b *Step) bool { return a.Project == b.Project })
	if len(newest) < 2 {
		return ""
	}
	return slices.MinFunc(newest, func(a, b *Step) int { return a.Time.Compare(b.Time) }).Project.Key
}

// measure returns the space that the steps need, and how much of it each span of those that are not precious needs alone.
func (s *Store) measure(steps []*Step, precious map[*Step]bool, sizes map[Hash]int64) (total int64, churn map[span]int64) {
	fixed := map[Hash]bool{}
	for _, step := range steps {
		if precious[step] {
			s.TreeOf(step).walk(step.root(), fixed, func(h Hash) { total += sizes[h] })
		}
	}
	first, seen := map[Hash]int{}, maps.Clone(fixed)
	for i, step := range steps {
		s.TreeOf(step).walk(step.root(), seen, func(h Hash) { first[h] = i })
	}
	churn = map[span]int64{}
	for i, step := range slices.Backward(steps) {
		s.TreeOf(step).walk(step.root(), fixed, func(h Hash) {
			churn[span{first[h], i}] += sizes[h]
			total += sizes[h]
		})
	}
	return total, churn
}
