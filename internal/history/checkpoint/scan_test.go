//go:build unix

package checkpoint

import (
	"path"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestAScanThatIsLateStillLooksWhereTheStepNames(t *testing.T) {
	f := newFixture(t, "mkdir -p d/e d/other other; touch top d/e/named d/other/a other/a")
	s := &scanner{urgent: foldersOnTheWayTo([]string{f.project.Path + "/d/e/named"})}
	s.isLate.Store(true)
	root, used := &node{}, int64(0)
	s.scan(root, f.project.Path, time.Time{})
	var found []string
	for _, p := range survey(root, "", nil, &used) {
		found = append(found, p.dir+p.Name)
	}
	scratch.Equal(t, "the files", strings.Join(found, " "), "d/e/named top")
}

func TestASparseFileIsAFile(t *testing.T) {
	f := newFixture(t, "dd if=/dev/null of=disk bs=1024 seek=1024")
	scratch.Equal(t, "the length of its content", len(f.text(f.record(), "disk")), 1<<20)
}

// changedBy returns the paths that a script changes, as two checkpoints tell.
func (f fixture) changedBy(script string) string {
	before := f.record()
	f.Sh("cd p\n" + script)
	var paths []string
	for _, c := range Diff(f.TreeOf(before), f.TreeOf(f.record()), nil) {
		paths = append(paths, c.Path)
	}
	return strings.Join(paths, " ")
}

func TestWhatIsLeftOutIsSeenToChange(t *testing.T) {
	f := newFixture(t, "mkdir node_modules; echo 1 >a.iso; dd if=/dev/null of=huge bs=1024 seek=20000; echo 1 >locked")
	f.Skip = []string{"*.iso"}
	for _, c := range [][2]string{
		{"cat a.iso huge >/dev/null; ls node_modules; ln a.iso huge ..", ""},
		{"echo 2 >a.iso", "a.iso"},
		{"echo 2 >>huge", "huge"},
		{"mkdir node_modules/new", "node_modules"},
		{"chmod 200 locked", "locked"},
		{"echo 2 >locked", "locked"},
		{"rm a.iso", "a.iso"},
	} {
		scratch.Equal(t, c[0], f.changedBy(c[0]), c[1])
	}
	scratch.Equal(t, "whether all is seen, with a folder left out", f.record().SeesAll, false)
	f.Sh("cd p; rm -r node_modules; echo 1 >b.iso")
	scratch.Equal(t, "whether all is seen, with only files left out", f.record().SeesAll, true)
}

func TestGitsFolderChangesWithItsRefs(t *testing.T) {
	f := newFixture(t, committed+"git branch deep/er; for n in 2 3; do echo $n >a; git stash -q; done")
	for _, c := range [][2]string{
		{"touch a; git status; git log; git diff; git stash list; git branch", ""},
		{"git commit -qm more --allow-empty", ".git"},
		{"git reset -q --soft HEAD~", ".git"},
		{"git stash drop -q 1", ".git"},
		{"git branch -qD deep/er", ".git"},
		{"git tag v1; git pack-refs --all", ".git"},
		{"git tag -d v1", ".git"},
		{"git checkout -q --detach", ".git"},
	} {
		scratch.Equal(t, c[0], f.changedBy(c[0]), c[1])
	}
}

func TestTheStampsOfAnEarlierReleaseStillCompare(t *testing.T) {
	leftOut := func(changed int64, mark uint64) Entry {
		n := node{changed: changed, mark: mark}
		n.leaveOut(TooLarge)
		return n.Entry
	}
	scratch.Equal(t, "with no stamp", Change{"a", leftOut(0, 0), leftOut(5, 7)}.IsSurelyNone(), true)
	scratch.Equal(t, "with the same time", Change{"a", leftOut(5, 0), leftOut(5, 7)}.IsSurelyNone(), true)
	scratch.Equal(t, "with another time", Change{"a", leftOut(4, 0), leftOut(5, 7)}.IsSurelyNone(), false)
}

func TestATrackedFileIsNeverRebuildable(t *testing.T) {
	const tree = "mkdir -p node_modules/dep node_modules/other; echo 1 | tee node_modules/dep/own node_modules/dep/built"
	for _, dir := range []string{".", "nested"} {
		f := newFixture(t, "mkdir -p "+dir+"; cd "+dir+"; git init -q; "+tree)
		modules := path.Join(dir, "node_modules")
		for _, c := range [][2]string{
			{"status", "skipped skipped skipped"},
			{"add node_modules/dep/own", "1 skipped skipped"},
			{"add node_modules/dep/built", "1 1 skipped"},
			{"rm -r --cached node_modules", "skipped skipped skipped"},
		} {
			f.Sh("git -C p/" + dir + " " + c[0])
			text := f.text(f.record(), modules+"/dep/own", modules+"/dep/built", modules+"/other")
			scratch.Equal(t, "the files after git "+c[0], strings.Join(strings.Fields(text), " "), c[1])
		}
	}
}
