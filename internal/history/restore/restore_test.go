//go:build unix

package restore

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// stored is the content of a plain file.
type stored struct {
	text   string
	damage error
	// meanwhile, if not nil, happens while the file is being built.
	meanwhile func()
}

func (s stored) Matches(path string, present fs.FileInfo) bool {
	text, _ := os.ReadFile(path)
	return present.Mode().IsRegular() && string(text) == s.text
}

func (s stored) Text(int64) ([]byte, error) { return []byte(s.text), nil }

func (s stored) Check() error { return s.damage }

func (s stored) Build(temp, _ string) error {
	if s.meanwhile != nil {
		s.meanwhile()
	}
	return os.WriteFile(temp, []byte(s.text), 0o644)
}

var (
	oldFile = Version{Kind: File, Content: stored{text: "old\n"}}
	folder  = Version{Kind: Folder, Mode: 0o750}
	nothing = Version{Kind: Nothing}
)

// wishes are by their paths from the home.
type wishes map[string]Version

func (w wishes) in(h *scratch.Home) (items []Item) {
	for name, version := range w {
		items = append(items, Item{Path: h.Path(name), Wanted: version})
	}
	return items
}

func outcomeOf(t *testing.T, p *Plan, path string) Outcome {
	for _, it := range p.Items {
		if it.Path == path {
			return it.Outcome
		}
	}
	t.Fatalf("the plan lacks %s", path)
	return Undecided
}

func TestEachOutcome(t *testing.T) {
	damaged := Version{Kind: File, Content: stored{damage: errors.New("its copy is cut short")}}
	const isOld, isNew = `test "$(cat x)" = old`, `test "$(cat x)" = new`
	for name, c := range map[string]struct {
		setup  string
		wishes wishes
		// want is the outcome of x, and check holds afterwards.
		want  Outcome
		check string
	}{
		"a deleted file":           {"", wishes{"x": oldFile}, Restored, isOld},
		"a changed file":           {"echo new >x", wishes{"x": oldFile}, Restored, isOld},
		"a new file":               {"echo new >x", wishes{"x": nothing}, Restored, "test ! -e x"},
		"a folder in its place":    {"mkdir x; touch x/y", wishes{"x": oldFile}, Restored, isOld},
		"a missing folder above":   {"", wishes{"x/y/z": oldFile}, Restored, "test -f x/y/z"},
		"a folder's mode":          {"mkdir -m 700 x", wishes{"x": folder}, Restored, "ls -ld x | grep drwxr-x---"},
		"a new folder":             {"mkdir x; :>x/y", wishes{"x": nothing, "x/y": nothing}, Restored, "test ! -e x"},
		"an unchanged file":        {"echo old >x", wishes{"x": oldFile}, AlreadySo, isOld},
		"what is still absent":     {"", wishes{"x": nothing}, AlreadySo, "test ! -e x"},
		"a folder that holds more": {"mkdir x; touch x/y", wishes{"x": nothing}, LeftOut, "test -f x/y"},
		"a damaged copy":           {"echo new >x", wishes{"x": damaged}, Damaged, isNew},
	} {
		t.Run(name, func(t *testing.T) {
			h := scratch.New(t, c.setup)
			before := h.Sh("ls -lR")
			plan := NewPlan(c.wishes.in(h))
			scratch.Equal(t, "the files after planning", h.Sh("ls -lR"), before)
			scratch.Equal(t, "the planned outcome", outcomeOf(t, plan, h.Path("x")), c.want)
			plan.Apply(nil)
			scratch.Equal(t, "the outcome", outcomeOf(t, plan, h.Path("x")), c.want)
			scratch.Equal(t, "whether it falls short", plan.Shortfall() != nil, c.want == Damaged)
			h.Sh(c.check)
		})
	}
}

func TestAPathThatIsSettledStaysAndSoBlocksWhatItWouldHold(t *testing.T) {
	h := scratch.New(t, "echo new >x")
	plan := NewPlan(append([]Item{Settled(h.Path("x"), NotRecorded, "too large")}, wishes{"x/y": oldFile}.in(h)...))
	plan.Apply(nil)
	scratch.Equal(t, "the outcome of x/y", outcomeOf(t, plan, h.Path("x/y")), InConflict)
	scratch.Fails(t, plan.Shortfall(), "x was not restored: too large", "x/y was not restored")
	scratch.Equal(t, "x", h.Read("x"), "new\n")
}

func TestAnExportReplacesNothing(t *testing.T) {
	h := scratch.New(t, "echo new >x")
	plan := NewExport(wishes{"x": oldFile, "y": oldFile}.in(h))
	plan.Apply(nil)
	scratch.Equal(t, "the outcome of x", outcomeOf(t, plan, h.Path("x")), InConflict)
	scratch.Equal(t, "the files", h.Read("x")+h.Read("y"), "new\nold\n")
}

func TestAFailureInGitIsNamed(t *testing.T) {
	locked := Version{Kind: InGit, Put: func() error { return errors.New("locked") }}
	plan := NewPlan([]Item{{Path: "branch b", Wanted: locked}})
	plan.Apply(nil)
	scratch.Equal(t, "the outcome", outcomeOf(t, plan, "branch b"), Failed)
	scratch.Fails(t, plan.Shortfall(), "branch b was not restored: locked")
}

func TestDisplacedNamesAllThatWouldBeLost(t *testing.T) {
	h := scratch.New(t, "echo new | tee changed added; echo old >same; mkdir -m 700 dir")
	all := wishes{"changed": oldFile, "added": nothing, "same": oldFile, "gone": oldFile, "dir": folder}
	d := NewPlan(all.in(h)).Displaced()
	var paths []string
	for _, f := range d.Files {
		paths = append(paths, f.Path)
	}
	scratch.Equal(t, "the files", h.Names(paths), "added changed")
	scratch.Equal(t, "the absent ones", h.Names(d.Absent), "gone")
	scratch.Equal(t, "the folder's mode", d.Folders[h.Path("dir")], 0o700)
}

func TestApplyNeverWritesThroughALink(t *testing.T) {
	for name, c := range map[string]struct {
		setup, meanwhile string
		wishes           wishes
		fails            bool
	}{
		"at the file":             {"ln -s out/f x", "", wishes{"x": oldFile}, false},
		"at its folder":           {"ln -s out x", "", wishes{"x/f": oldFile}, false},
		"at a folder's mode":      {"ln -s out x", "", wishes{"x": folder}, false},
		"above what is to go":     {"ln -s out x", "", wishes{"x/f": nothing}, false},
		"made since the plan":     {"mkdir x", "rmdir x; ln -s out x", wishes{"x/new": oldFile}, true},
		"in a new folder's place": {"", "ln -s out x", wishes{"x/new": oldFile}, true},
		"made above a deletion":   {"mkdir x; ln out/f x", "rm -r x; ln -s out x", wishes{"x/f": nothing}, true},
		"made at a folder's mode": {"mkdir -m 700 x", "rmdir x; ln -s out x", wishes{"x": folder}, true},
	} {
		t.Run(name, func(t *testing.T) {
			h := scratch.New(t, "mkdir -m 755 out; echo outside >out/f\n"+c.setup)
			plan := NewPlan(c.wishes.in(h))
			h.Sh(c.meanwhile)
			plan.Apply(nil)
			outside := strings.Fields(h.Sh("ls -ld out | cut -c1-10; ls -A out; cat out/f"))
			scratch.Equal(t, "what lies outside", strings.Join(outside, " "), "drwxr-xr-x f outside")
			scratch.Equal(t, "whether it falls short", plan.Shortfall() != nil, c.fails)
		})
	}
}

func TestAFileThatHasChangedSinceThePlanStays(t *testing.T) {
	for name, c := range map[string]struct {
		setup  string
		wanted Version
	}{
		"to be replaced": {"echo new >x", oldFile},
		"to be deleted":  {"echo new >x", nothing},
		"to be made":     {"", oldFile},
	} {
		t.Run(name, func(t *testing.T) {
			h := scratch.New(t, c.setup)
			plan := NewPlan(wishes{"x": c.wanted, "y": oldFile}.in(h))
			h.Write("x", "meanwhile\n")
			plan.Apply(nil)
			scratch.Fails(t, plan.Shortfall(), "x was not restored: it has changed since the restore began")
			scratch.Equal(t, "the files", h.Read("x")+h.Read("y"), "meanwhile\nold\n")
		})
	}
}

func TestAFileThatChangesWhileItsOldVersionIsBuiltStays(t *testing.T) {
	h := scratch.New(t, "mkdir d; echo new >d/x")
	content := stored{text: "old\n", meanwhile: func() { h.Write("d/x", "meanwhile\n") }}
	plan := NewPlan(wishes{"d/x": {Kind: File, Content: content}}.in(h))
	plan.Apply(nil)
	scratch.Equal(t, "the outcome", outcomeOf(t, plan, h.Path("d/x")), Failed)
	scratch.Equal(t, "the folder", h.Sh("ls -A d; cat d/x"), "x\nmeanwhile\n")
}
