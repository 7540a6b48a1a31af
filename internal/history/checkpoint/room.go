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
	// last is the time of the newest step that has it, in a project.
	last      time.Time
	project   string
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
		if c.reason >= LostBulk && c.reason != IdleSource && books.total <= bySetting {
			continue
		}
		// No project's sources go to make room for another's.
		if c.reason >= OldSource && own[c.project] <= fairShare {
			continue
		}
		if c.reason == IdleSource && own[c.project] <= trifle/4 {
			continue
		}
		p.Freed[c.hash] = c.reason
		own[c.project] -= books.free(c.hash)
		if c.isPresent {
			present[c.project] -= onDisk(c.size)
		}
		if c.isPresent && c.reason != IdleSource {
			p.allowances[c.project] = present[c.project]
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
	byHash := map[Hash]candidate{}
	var newest time.Time
	for _, steps := range logs {
		if len(steps) > 0 && steps[0].Time.After(newest) {
			newest = steps[0].Time
		}
	}
	for project, steps := range logs {
		isIdle := len(steps) > 0 && steps[0].Time.Before(newest)
		versions, listings := l.versionsIn(project, steps, isIdle)
		own[project.Key] = listings
		for _, c := range versions {
			stored := l.whole[c.hash] + l.lists[c.hash]
			if c.isPresent && stored > 0 {
				present[project.Key] += onDisk(c.size)
			}
			known, isKnown := byHash[c.hash]
			if !isKnown {
				own[project.Key] += stored
			}
			// Equal content is as dear as its dearest name.
			if stored > 0 && (!isKnown || goesLater(c, known)) {
				byHash[c.hash] = c
			}
		}
	}
	for h, c := range byHash {
		if c.reason != never && !l.entered[h] {
			list = append(list, c)
		}
	}
	slices.SortFunc(list, compareCandidates)
	return list, present, own
}

func goesLater(a, b candidate) bool { return compareCandidates(a, b) > 0 }

// compareCandidates puts first what goes first: by its reason, then the oldest, then the largest.
func compareCandidates(a, b candidate) int {
	return cmp.Or(cmp.Compare(a.reason, b.reason), a.last.Compare(b.last), cmp.Compare(b.size, a.size))
}

// sighting is a version at a path.
type sighting struct {
	candidate
	folder, name string
	// later counts the versions of the path that have followed it.
	later int
	// onDisk is the size of the file at its path now, or -1.
	onDisk int64
}

// versionsIn returns each version of each file in a project's steps, and the space of its listings.
func (l *ledger) versionsIn(project Project, steps []*Step, isIdle bool) (list []candidate, listings int64) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return step.root().Kind != Folder })
	var sightings []sighting
	var folders []string
	later := map[string]int{}
	w := &walker{inventory: l.inventory, seen: map[located]bool{}}
	for i, step := range steps {
		w.walk("", step.root(), func(folder string, e Entry) {
			if e.Kind == Folder {
				folders = append(folders, folder)
				listings += l.whole[e.Object]
				return
			}
			c := candidate{hash: e.Object, last: step.Time, project: project.Key, isPresent: i == 0, size: e.Size}
			// A file that is gone counts as one more version.
			count := max(later[folder+e.Name], min(i, 1))
			sightings = append(sightings, sighting{candidate: c, folder: folder, name: e.Name, later: count})
			later[folder+e.Name] = count + 1
		})
	}
	atStart := map[Hash]bool{}
	if start := StartOf(slices.Values(steps)); start != nil {
		w.seen = map[located]bool{}
		w.walk("", start.root(), func(_ string, e Entry) { atStart[e.Object] = true })
	}
	a, isTracked := appraise(project.Path, slices.Values(folders)), l.Tracked(project)
	for _, s := range sightings {
		worth := a.worthOf(s.folder, s.size, isTracked(s.folder+s.name))
		s.onDisk = -1
		if worth == Bulk || (isIdle && s.isPresent) {
			s.onDisk = sizeOnDisk(filepath.Join(project.Path, s.folder, s.name))
		}
		s.reason = s.reasonFor(worth, atStart[s.hash])
		list = append(list, s.candidate)
	}
	return list, listings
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

// walker visits each version at each path once.
type walker struct {
	*inventory
	seen map[located]bool
}

// walk gives visit a file with its folder's path, and a folder with its own. Each ends in a slash.
func (w *walker) walk(folder string, e Entry, visit func(folder string, e Entry)) {
	if (e.Kind != Folder && !e.HasContent()) || w.seen[located{folder, e}] {
		return
	}
	w.seen[located{folder, e}] = true
	if e.Kind == Folder && e.Name != "" {
		folder += e.Name + "/"
	}
	visit(folder, e)
	if e.Kind != Folder {
		return
	}
	for _, inside := range w.listing(e) {
		w.walk(folder, inside, visit)
	}
}
