package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Forget deletes an entry by its id, or a path wherever it is kept. With neither, it deletes all entries
// and the checkpoints of the project of dir, or outside any those of all. It says what it has done.
func (t *Timeline) Forget(word, dir string) (string, error) {
	before := t.Checkpoints.Used()
	if word != "" && !t.IsID(word) {
		return t.forgetPath(Resolve(dir, word))
	}
	if word != "" {
		if step, _, err := t.Find(word); err != nil || step != nil {
			return "", cmp.Or(err, exit.BadInput(errors.New("one step cannot be forgotten; name a path, or nothing for all of the project's")))
		}
	}
	freed, err := t.Entries.Forget(word)
	if word == "" {
		err = errors.Join(err, t.Checkpoints.Forget(t.Checkpoints.ProjectOf(dir)))
	}
	return fmt.Sprintf("Freed about %s.", names.Size(freed+max(before-t.Checkpoints.Used(), 0))), err
}

// forgetPath looks in every project that holds the path, since a repository may lie in another.
func (t *Timeline) forgetPath(path string) (string, error) {
	entries, err := t.Entries.ForgetPath(path)
	steps := 0
	for _, project := range t.Checkpoints.Projects() {
		count, failed := 0, error(nil)
		if files.Within(project, path) {
			count, failed = len(t.Checkpoints.Steps(project, math.MaxInt)), t.Checkpoints.Forget(project)
		} else if scope, outside := Scope(project, project, []string{path}); outside == nil {
			count, failed = t.Checkpoints.ForgetPath(project, scope[0])
		}
		steps, err = steps+count, errors.Join(err, failed)
	}
	if steps+entries == 0 && err == nil {
		return "", exit.BadInput(errors.New("there is no entry, and nothing is kept of a path, by the name " + t.Show(path)))
	}
	text := fmt.Sprintf("Forgot %s: steps %d, entries %d.", t.Show(path), steps, entries)
	if files.Exists(path) {
		text += " The next command records it again, unless it is under `skip` in [undo]."
	}
	return text, err
}
