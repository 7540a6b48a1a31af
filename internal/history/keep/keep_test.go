//go:build unix

package keep

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// fixture is a store in a throw-away home.
type fixture struct {
	*scratch.Home
	*Store
	t *testing.T
}

func newFixture(t *testing.T, script string) fixture {
	h := scratch.New(t, script).Adopt()
	return fixture{h, &Store{Undo: config.Undo{Enabled: true, Days: 7, MaxSize: 1e6}, Dirs: places.Locate(h.Lookup)}, t}
}

// destroy keeps a file as like says, and then runs a script in the place of the command.
func (f fixture) destroy(e Entry, like effect.File, name, script string) {
	e.Dir = effect.Path(filepath.Dir(f.Path(name)))
	kept := f.Keep(e, effect.Of(like, f.Path(name)), false)
	f.Sh(script)
	kept.Review()
}

func (f fixture) remove(names ...string) {
	for _, name := range names {
		f.destroy(Entry{}, effect.File{}, name, "rm -rf "+name)
	}
}

func (f fixture) kept() string {
	var paths []string
	for e := range f.Entries {
		if e.Outcome == Kept {
			paths = append(paths, e.AllPaths()...)
		}
	}
	return f.Names(paths)
}

func TestAGuessThatLostNothingLeavesNoEntryAndNoLink(t *testing.T) {
	f := newFixture(t, "mkdir p; echo 1 | tee p/a p/b >/dev/null")
	guess := effect.File{Certainty: effect.Guessed}
	f.destroy(Entry{}, guess, "p/a", "test -z \"$(find p -type f -links +1)\"")
	f.destroy(Entry{}, guess, "p/b", "echo 2 >p/b")
	scratch.Equal(t, "what is kept", f.kept(), "p/b")
}

func TestPruning(t *testing.T) {
	const files = "mkdir p; cd p; echo 1 | tee a b >/dev/null; for f in half more script; do head -c 600000 /dev/urandom >$f; done; cat half more >huge"
	for name, c := range map[string]struct {
		steps func(f fixture)
		want  string
	}{
		"one large entry goes before many small ones": {func(f fixture) { f.remove("p/a", "p/b", "p/half", "p/more") }, "p/more p/b p/a"},
		"a script's goes first": {func(f fixture) {
			f.remove("p/half")
			f.destroy(Entry{Script: true}, effect.File{}, "p/script", "rm p/script")
		}, "p/half"},
		"one beyond max_size is outside the budget": {func(f fixture) { f.remove("p/half", "p/huge", "p/a") }, "p/a p/huge p/half"},
		"small ones stay though checkpoints take their half": {func(f fixture) {
			f.remove("p/a", "p/half", "p/more")
			f.Prune(f.MaxSize/2, time.Time{})
		}, "p/more p/a"},
		"what a restore has displaced stays": {func(f fixture) {
			_ = f.KeepDisplaced(Entry{Command: ByRewind}, effect.Of(effect.File{}, f.Path("p/huge")))
			f.remove("p/half", "p/more")
		}, "p/more p/huge"},
		"settings in doubt prune nothing": {func(f fixture) {
			f.InDoubt = true
			f.remove("p/half", "p/more")
		}, "p/more p/half"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files)
			c.steps(f)
			f.Prune(f.MaxSize, time.Time{})
			scratch.Equal(t, "what is kept", f.kept(), c.want)
		})
	}
}

func TestAKeptFileThatGrowsIsCutBackAndLetGo(t *testing.T) {
	f := newFixture(t, "mkdir p; echo first >p/log")
	log, _ := os.OpenFile(f.Path("p/log"), os.O_WRONLY|os.O_APPEND, 0)
	defer log.Close()
	f.remove("p/log")
	_, _ = log.Write(make([]byte, 2e6))
	f.Prune(f.MaxSize, time.Time{})
	_, _ = log.Write(make([]byte, 2e6))
	e, _ := f.Find(f.IDs()[0])
	kept := e.Copies()[0]
	scratch.Equal(t, "the size and the error", fmt.Sprint(kept.Info.Size(), kept.Check()), "6 <nil>")
}

func TestATrackedFileIsKeptWhereverItLies(t *testing.T) {
	const project = `git init -q p; cd p; mkdir -p node_modules/dep node_modules/other
echo 1 | tee node_modules/dep/own node_modules/dep/built node_modules/other/built; git add node_modules/dep/own`
	for path, want := range map[string]string{
		"p/node_modules":           "p/node_modules/dep/own",
		"p/node_modules/dep/own":   "p/node_modules/dep/own",
		"p/node_modules/dep/built": "",
		"p/node_modules/other":     "",
	} {
		f := newFixture(t, project)
		f.remove(path)
		var kept []string
		for e := range f.Entries {
			for _, c := range e.Copies() {
				if c.IsFile() {
					kept = append(kept, c.Path)
				}
			}
		}
		scratch.Equal(t, "what is kept of "+path, f.Names(kept), want)
	}
}
