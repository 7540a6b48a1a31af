package checkpoint

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"
)

// This file decides which versions make room when space is short.

// candidate is a version that could be freed.
type candidate struct {
	hash   Hash
	reason Reason
	// last is the newest step that has it, in a project.
	last      *Step
	isPresent bool
	size      int64
}

// makeRoom frees versions until the books come to the limit. A disk that something else has filled costs
// no source and no only copy, since a rewind is most needed then.
func (p *Pruning) makeRoom(books *ledger, logs map[Project][]*Step, limit int64) {
	bySetting := max(limit, books.MaxSize*2/5)
	candidates, present, own := books.candidates(logs)
	// So little would cure no shortage of a disk, and only be lost.
	trifle := min(small, books.MaxSize/4)
	fairShare := max(limit/int64(max(len(logs), 1)), trifle)
	for _, c := range candidates {
		if books.total <= limit {
			break
		}
		project := c.last.Project.Key
		if c.reason >= LostBulk && c.reason != IdleSource && books.total <= bySetting {
			continue
		}
		// No project's sources go to make room for another's.
		if c.reason >= OldSource && own[project] <= fairShare {
			continue
		}
		if c.reason == IdleSource && own[project] <= trifle/4 {
			continue
		}
		p.Freed[c.hash] = c.reason
		own[project] -= books.free(c.hash)
		if c.isPresent {
			present[project] -= onDisk(c.size)
		}
		if c.isPresent && c.reason != IdleSource {
			p.allowances[project] = present[project]
		}
	}
	for project, steps := range logs {
		if books.total > bySetting+bySetting/4 && own[project.Key]-present[project.Key] > fairShare/2 {
			p.expireOlderHalf(steps)
		}
	}
}

// expireOlderHalf is the last resort, for a project whose listings alone take too much. Its `start` stays.
func (p *Pruning) expireOlderHalf(steps []*Step) {
	start := StartOf(slices.Values(steps))
	steps = slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return step.IsExpired || step.IsDamaged })
	for _, step := range steps[(len(steps)+1)/2:] {
		if step != start {
			p.Expired[step.ID] = true
		}
	}
}

// candidates returns them in the order in which they go. It also returns, by each project's key,
// the size of its present files and about how much space it takes in all.
func (l *ledger) candidates(logs map[Project][]*Step) (list []candidate, present, own map[string]int64) {
	present, own = map[string]int64{}, map[string]int64{}
	list = make([]candidate, 0, len(l.needed))
	placeOf := map[Hash]int32{}
	var newest time.Time
	for _, steps := range logs {
		if len(steps) > 0 && steps[0].Time.After(newest) {
			newest = steps[0].Time
		}
	}
	for project, steps := range logs {
		isIdle := len(steps) > 0 && steps[0].Time.Before(newest)
		listings := l.eachVersion(project, steps, isIdle, func(c candidate) {
			stored := l.whole[c.hash] + l.lists[c.hash]
			if stored == 0 {
				return
			}
			if c.isPresent {
				present[project.Key] += onDisk(c.size)
			}
			switch at, isKnown := placeOf[c.hash]; {
			case !isKnown:
				own[project.Key] += stored
				placeOf[c.hash] = int32(len(list))
				list = append(list, c)
			case goesLater(c, list[at]):
				list[at] = c // equal content is as dear as its dearest name
			}
		})
		own[project.Key] += listings
	}
	list = slices.DeleteFunc(list, func(c candidate) bool { return c.reason == never || l.entered[c.hash] })
	slices.SortFunc(list, compareCandidates)
	return list, present, own
}

func goesLater(a, b candidate) bool { return compareCandidates(a, b) > 0 }

// compareCandidates puts first what goes first: by its reason, then the oldest, then the largest.
func compareCandidates(a, b candidate) int {
	return cmp.Or(cmp.Compare(a.reason, b.reason), a.last.Time.Compare(b.last.Time), cmp.Compare(b.size, a.size))
}

// sighting is a version at a path.
type sighting struct {
	candidate
	// later counts the versions of the path that have followed it.
	later int
	// onDisk is the size of the file at its path now, or -1.
	onDisk int64
}

// eachVersion visits each version of each file in a project's steps, and returns the space of its listings.
// It reads the listings twice, since to remember their entries would take 500 bytes a file.
func (l *ledger) eachVersion(project Project, steps []*Step, isIdle bool, visit func(candidate)) (listings int64) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return step.root().Kind != Folder })
	var folders []string
	l.walk(steps, func(_ *Step, folder string, e Entry) {
		if e.Kind == Folder {
			folders = append(folders, folder)
			listings += l.whole[e.Object]
		}
	})
	atStart := map[digest]bool{}
	if start := StartOf(slices.Values(steps)); start != nil {
		l.walk([]*Step{start}, func(_ *Step, _ string, e Entry) { atStart[digestOf(e.Object)] = true })
	}
	a, isTracked := appraise(project.Path, slices.Values(folders)), l.Tracked(project)
	later := map[digest]int{}
	l.walk(steps, func(step *Step, folder string, e Entry) {
		if e.Kind == Folder {
			return
		}
		path := folder + e.Name
		c := candidate{hash: e.Object, last: step, isPresent: step == steps[0], size: e.Size}
		s := sighting{candidate: c, later: later[digestOf(path)], onDisk: -1}
		if !s.isPresent {
			s.later = max(s.later, 1) // a file that is gone counts as one more version
		}
		later[digestOf(path)] = s.later + 1
		worth := a.worthOf(folder, s.size, isTracked(path))
		if worth == Bulk || (isIdle && s.isPresent) {
			s.onDisk = sizeOnDisk(filepath.Join(project.Path, path))
		}
		c.reason = s.reasonFor(worth, atStart[digestOf(s.hash)])
		visit(c)
	})
	return listings
}

func (s sighting) reasonFor(worth Worth, isAtStart bool) Reason {
	switch {
	case worth == Built && s.isPresent:
		return PresentOutput
	case worth == Built:
		return OldOutput
	case worth == Bulk && s.later <= 1 && s.onDisk < s.size/2:
		return LostBulk
	case worth == Bulk && (s.later <= 1 || isAtStart):
		return RecentBulk
	case worth == Bulk:
		return OldBulk
	case s.isPresent && s.onDisk == s.size:
		return IdleSource
	case s.isPresent:
		return never
	case isAtStart:
		return StartSource
	}
	return OldSource
}

func sizeOnDisk(path string) int64 {
	now, err := statusOf(path)
	if err != nil {
		return -1
	}
	return now.size
}
