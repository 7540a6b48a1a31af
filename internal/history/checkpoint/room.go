package checkpoint

import (
	"cmp"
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

// makeRoom frees versions until the books come to the limit.
func (p *Pruning) makeRoom(books *ledger, logs map[Project][]*Step, limit int64) {
	candidates, present, own := books.candidates(logs)
	fairShare := limit / int64(max(len(logs), 1))
	for _, c := range candidates {
		if books.total <= limit {
			break
		}
		// No project's sources go to make room for another's.
		if c.reason >= OldSource && own[c.project] <= fairShare {
			continue
		}
		p.Freed[c.hash] = c.reason
		own[c.project] -= books.free(c.hash)
		if c.isPresent {
			present[c.project] -= onDisk(c.size)
			p.allowances[c.project] = present[c.project]
		}
	}
	for project, steps := range logs {
		if books.total > limit+limit/4 && own[project.Key]-present[project.Key] > fairShare/2 {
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
	for project, steps := range logs {
		versions, listings := l.versionsIn(project, steps)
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
}

// versionsIn returns each version of each file in a project's steps, and the space of its listings.
func (l *ledger) versionsIn(project Project, steps []*Step) (list []candidate, listings int64) {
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
			sightings = append(sightings, sighting{c, folder, e.Name, count})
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
		s.reason = s.reasonFor(a.worthOf(s.folder, s.size, isTracked(s.folder+s.name)), atStart[s.hash])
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
	case worth == Bulk && (s.later <= 1 || isAtStart):
		return RecentBulk
	case worth == Bulk:
		return OldBulk
	case s.isPresent:
		return never
	case isAtStart:
		return StartSource
	}
	return OldSource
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
