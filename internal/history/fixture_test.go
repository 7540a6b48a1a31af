//go:build unix

package history

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// fixture is a history in a throw-away home, with the project p.
type fixture struct {
	*scratch.Home
	t      *testing.T
	limits config.Undo
	// project is where commands run, and dir where a person types.
	project, dir string
	actor        Actor
}

func newFixture(t *testing.T, script string) *fixture {
	h := scratch.New(t, "mkdir p; cd p\n"+script).Adopt()
	return &fixture{h, t, config.Undo{Enabled: true, Days: 7, MaxSize: 1e9}, h.Path("p"), h.Path("p"), Actor{Agent: "test", Session: SessionOf("test", "")}}
}

// open returns the history as a new process would see it.
func (f *fixture) open() *History { return Open(places.Locate(f.Lookup), f.limits) }

// in returns the fixture for another project, by its path from HOME.
func (f *fixture) in(name string) *fixture {
	other := *f
	other.project, other.dir = f.Path(name), f.Path(name)
	return &other
}

func (f *fixture) sh(script string) string {
	return f.Sh(cmdline.Quote([]string{"cd", f.project}) + "\n" + script)
}

// record takes the checkpoint for an agent's line, with no deadline, and returns the step's id.
// The step runs until end is called, or the next begins.
func (f *fixture) record(line string) string {
	_, limit := reach(cmdline.Line{Text: cmp.Or(line, "any"), Dir: f.project})
	return f.begin(checkpoint.Step{Command: line, Only: limit})
}

func (f *fixture) begin(step checkpoint.Step) string {
	h := f.open()
	step.ID, step.Time = checkpoint.NewID(), time.Now()
	step.Agent, step.Session, step.ReportsEdits = f.actor.Agent, f.actor.Session, f.actor.ReportsEdits
	project := h.projectAt(f.project)
	scratch.Equal(f.t, "the error of recording", h.Checkpoints.RecordWhole(project, step), nil)
	if checkout := checkoutOf(f.project); checkout != "" {
		h.Checkpoints.NoteRepository(project, checkout)
	}
	return step.ID
}

// end takes the checkpoint after the session's steps.
func (f *fixture) end() { f.open().EndWhole(Ending{Session: f.actor.Session}) }

// as returns the fixture for a session of an agent whose hooks report its edits.
func (f *fixture) as(session string) *fixture {
	other := *f
	other.actor = Actor{Agent: "test", Session: SessionOf("test", session), ReportsEdits: true}
	return &other
}

// step runs a line as an agent would that has no shims.
func (f *fixture) step(line string) string {
	id := f.record(line)
	f.sh(line)
	f.end()
	return id
}

// keep is what a shim does before it destroys a file, by its path from the project. It returns the entry's id.
func (f *fixture) keep(e keep.Entry, like effect.File, name string) string {
	e.ID, e.Agent, e.Command, e.Dir = checkpoint.NewID(), "test", "rm", effect.Path(f.project)
	f.open().Entries.Keep(e, effect.Of(like, filepath.Join(f.project, name)), false)
	return e.ID
}

// remove is an agent's rm, through its shim. It returns the entry's id.
func (f *fixture) remove(name string) string {
	line := cmdline.Quote([]string{"rm", "-rf", "--", name})
	f.record(line)
	id := f.keep(keep.Entry{}, effect.File{}, name)
	f.sh(line)
	f.end()
	return id
}

func (f *fixture) at(when string, paths ...string) *Moment {
	m, err := f.open().At(when, f.dir, paths)
	if err != nil {
		f.t.Fatal(err)
	}
	return m
}

func (f *fixture) rewind(when string, paths ...string) (*Result, error) {
	h := f.open()
	m, err := h.At(when, f.dir, paths)
	if err != nil {
		return nil, err
	}
	return h.Rewind(m, Request{Dir: f.dir})
}

func (f *fixture) undo(word string) (*Result, error) { return f.open().Undo(word, Request{Dir: f.dir}) }

// must returns the result of a restore that has to succeed.
func (f *fixture) must(result *Result, err error) *Result {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	return result
}

func errorOf(_ *Result, err error) error { return err }

// has checks the output of a script in the project, with spaces for line breaks.
func (f *fixture) has(script, want string) {
	f.t.Helper()
	scratch.Equal(f.t, script, strings.Join(strings.Fields(f.sh(script)), " "), want)
}

func (f *fixture) log() Log {
	h := f.open()
	return h.Log(Query{Project: h.ProjectOf(f.dir), Most: 99})
}

// settle waits until a file's time is surely later than all before.
func settle() { time.Sleep(30 * time.Millisecond) }

const repository = "git init -q; git add -A; git commit -qm base --allow-empty"

// describe lists the project's names, modes, link targets and content. For git, only files and links count, and one bit of a mode.
func (f *fixture) describe(forGit bool) (text string) {
	_ = filepath.Walk(f.project, func(path string, info fs.FileInfo, _ error) error {
		target, _ := os.Readlink(path)
		mode, content := info.Mode(), []byte(nil)
		if mode.IsRegular() {
			content, _ = os.ReadFile(path)
		}
		if forGit {
			mode &= fs.ModeType | 0o100
		}
		if path != f.project && (!forGit || !mode.IsDir()) {
			text += fmt.Sprintf("%q %v %q %q\n", path[len(f.project):], mode, target, content)
		}
		return nil
	})
	return text
}

// scribble does a few random things to the project.
func (f *fixture) scribble(random *rand.Rand, count int) {
	names := []string{"a", "b", "d", "-rf", "with space", "new\nline", "caf\xe9", "é", `q"\`, ".hidden", "*"}
	for range count {
		path := f.project
		for range 1 + random.IntN(3) {
			if !places.IsFolder(path) {
				_, _ = os.Remove(path), os.Mkdir(path, 0o755)
			}
			path = filepath.Join(path, names[random.IntN(len(names))])
		}
		action := random.IntN(8)
		if _, err := os.Readlink(path); action < 5 || err == nil {
			_ = os.RemoveAll(path)
		}
		switch action {
		case 0, 1, 5:
			_ = os.WriteFile(path, fmt.Appendf(nil, "one\n%d\nthree%s", random.IntN(5), []string{"", "\n", "\r\n"}[random.IntN(3)])[:random.IntN(2)*11], 0o644)
		case 2:
			_ = os.Symlink([]string{"a", "../d", "/nowhere"}[random.IntN(3)], path)
		case 3:
			_ = os.Mkdir(path, 0o750)
		case 6:
			_ = os.Chmod(path, []fs.FileMode{0o700, 0o755, 0o775 | fs.ModeSetgid}[random.IntN(3)])
		case 7:
			_ = os.Rename(path, filepath.Join(f.project, names[random.IntN(len(names))]))
		}
	}
}
