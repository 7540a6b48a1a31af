package checkpoint

import "hash/maphash"

// digest stands for a value in a map that has a key for each file of a project, at a fraction of the memory.
// Two values with the same digest are too rare to matter: they could only put a version out of its turn.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf[T comparable](value T) digest { return digest(maphash.Comparable(digestSeed, value)) }

// walk visits each version at each path once, with the first of the steps that has it.
// It gives visit a file with its folder's path, and a folder with its own. Each ends in a slash.
func (inv *inventory) walk(steps []*Step, visit func(step *Step, folder string, e Entry)) {
	seen := map[digest]bool{}
	var enter func(step *Step, folder string, e Entry)
	enter = func(step *Step, folder string, e Entry) {
		key, isStored := digestOf(located{folder, e}), e.Kind == Folder || e.HasContent()
		if !isStored || seen[key] {
			return
		}
		seen[key] = true
		if e.Kind == Folder && e.Name != "" {
			folder += e.Name + "/"
		}
		visit(step, folder, e)
		if e.Kind != Folder {
			return
		}
		for _, inside := range inv.listing(e) {
			enter(step, folder, inside)
		}
	}
	for _, step := range steps {
		enter(step, "", step.root())
	}
}
