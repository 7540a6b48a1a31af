package checkpoint

import (
	"io"
	"path/filepath"
	"slices"
)

// Verdict is what a reading of the whole store has found.
type Verdict struct {
	// Checked counts the versions and listings.
	Checked int
	// Damaged has a path for each that cannot be restored, and DamagedSteps counts the lines that cannot be read.
	Damaged      []string
	DamagedSteps int
}

// Verify reads all that any step names, and compares it with its hash.
func (s *Store) Verify(progress func(done, of int)) (v Verdict) {
	defer s.Hold()()
	type version struct {
		shelf shelf
		hash  Hash
	}
	paths := map[version]string{}
	for _, sh := range s.shelves() {
		freed := sh.freed()
		for _, project := range sh.projects() {
			steps := sh.steps(project)
			for _, step := range steps {
				if step.IsDamaged {
					v.DamagedSteps++
				}
			}
			(&inventory{Store: s, shelf: sh}).walk(steps, func(_ *Step, folder string, e Entry) {
				if e.Kind != Folder {
					folder += e.Name
				}
				if !freed[e.Object] {
					paths[version{sh, e.Object}] = filepath.Join(project.Path, folder)
				}
			})
		}
	}
	for at, path := range paths {
		if at.shelf.copyTo(io.Discard, at.hash) != nil {
			v.Damaged = append(v.Damaged, path)
			at.shelf.distrustIndexes()
		}
		v.Checked++
		progress(v.Checked, len(paths))
	}
	slices.Sort(v.Damaged)
	return v
}
