package checkpoint

import (
	"cmp"
	"slices"
	"strconv"
)

// admit leaves out files until the project fits into its space: a build's output first, sources last, and of
// each kind the largest. used is the space of those that are stored already.
func (r *recorder) admit(list []pending, used int64) []pending {
	all, forBulk := r.limits()
	list = slices.DeleteFunc(list, func(p pending) bool {
		neverFits := p.Size > small && used+onDisk(p.Size) > forBulk
		if neverFits {
			p.leaveOut(TooLarge)
		}
		return neverFits
	})
	slices.SortFunc(list, func(a, b pending) int { return cmp.Compare(a.Size, b.Size) })
	total := used
	for _, p := range list {
		total += onDisk(p.Size)
	}
	if total <= forBulk {
		return list
	}
	r.appraise(list)
	slices.SortStableFunc(list, func(a, b pending) int { return cmp.Compare(b.worth, a.worth) })
	var sources int64
	return slices.DeleteFunc(list, func(p pending) bool {
		size := onDisk(p.Size)
		// A source that has changed gets in even if what is stored has filled the space. Pruning then frees that.
		fits := used+size <= forBulk || (p.worth == Source && (used+size <= all || sources+size <= all/5))
		if !fits {
			p.leaveOut(TooLarge)
			return true
		}
		used += size
		sources += size
		return false
	})
}

// limits returns what all of the project's files may take, and how far all but sources may fill that.
func (r *recorder) limits() (all, forBulk int64) {
	all = r.MaxSize
	if len(r.shelves()) > 0 {
		all = min(all, max(r.halfOfDisk(cmp.Or(r.shelf, r.shelves()[0])), small))
	}
	forBulk = all - all/5 // the rest is for sources, and for changes
	if allowance, err := strconv.ParseInt(r.readNote(r.project, "allowance"), 10, 64); err == nil {
		forBulk = min(forBulk, allowance)
	}
	return all, forBulk
}

func (r *recorder) appraise(list []pending) {
	a := appraise(r.project.Path, func(yield func(string) bool) {
		for _, p := range list {
			if !yield(p.dir) {
				return
			}
		}
	})
	isTracked := r.Tracked(r.project)
	for i, p := range list {
		list[i].worth = a.worthOf(p.dir, p.Size, isTracked(p.dir+p.Name))
	}
}
