//go:build unix

package history

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// picture is the model of a project: what stands at each path.
type picture map[string]string

func (f *fixture) picture() picture {
	p := picture{}
	_ = filepath.Walk(f.project, func(path string, info fs.FileInfo, _ error) error {
		if path == f.project {
			return nil
		}
		target, _ := os.Readlink(path)
		var content []byte
		if info.Mode().IsRegular() {
			content, _ = os.ReadFile(path)
		}
		if len(content) > 100 {
			content = fmt.Appendf(nil, "%d bytes, %x", len(content), sha256.Sum256(content))
		}
		p[path[len(f.project)+1:]] = fmt.Sprintf("%v %q %q", info.Mode(), target, content)
		return nil
	})
	return p
}

func (p picture) differences(other picture) (paths []string) {
	for path := range p {
		if p[path] != other[path] {
			paths = append(paths, path)
		}
	}
	for path := range other {
		if p[path] == "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// model drives a project at random, and knows what each id should lead back to.
type model struct {
	*fixture
	random *rand.Rand
	story  []string
	// before has the picture that preceded each step.
	steps  []string
	before map[string]picture
}

func (m *model) tell(words ...any) {
	m.story = append(m.story, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (m *model) fail(format string, args ...any) {
	m.t.Helper()
	m.t.Fatalf("%s\nafter:\n  %s", fmt.Sprintf(format, args...), strings.Join(m.story, "\n  "))
}

func (m *model) anyPath() string {
	paths := slices.Sorted(maps.Keys(m.picture()))
	if len(paths) == 0 {
		return "none"
	}
	return paths[m.random.IntN(len(paths))]
}

func (m *model) anyStep() string { return m.steps[m.random.IntN(len(m.steps))] }

// command is an agent's: a deletion through a shim, or anything else without one.
func (m *model) command() {
	before := m.picture()
	if m.random.IntN(3) == 0 {
		m.remove(m.anyPath())
	} else {
		m.record("scribble")
		m.scribble(m.random, 1+m.random.IntN(6))
	}
	h := m.open()
	m.noteStep(h.newestStep(h.ProjectOf(m.project)).ID, before)
}

func (m *model) noteStep(id string, before picture) {
	m.tell("command", id, before.differences(m.picture()))
	m.steps = append(m.steps, id)
	m.before[id] = before
}

func (m *model) rename() {
	if !files.BirthOf(m.project).IsKnown() {
		return
	}
	to := m.Path(fmt.Sprint("p", len(m.story)))
	scratch.Equal(m.t, "the error of renaming", os.Rename(m.project, to), nil)
	m.project, m.dir = to, to
	m.tell("rename")
}

// prune lets the oldest steps go, as a shortage of space or their age would.
func (m *model) prune() {
	h := m.open()
	h.Checkpoints.MaxSize = h.Checkpoints.Used() * 3 / 4
	m.Sh("rm -f .local/state/agentsh/checkpoints/v1/usage")
	_ = h.Checkpoints.Prune(func() int64 { return h.Checkpoints.MaxSize })
	m.tell("prune")
}

// withFault calls do while the system fails in one way, or in none.
func (m *model) withFault(do func()) {
	limit := func(resource int, most uint64) {
		var was syscall.Rlimit
		_ = syscall.Getrlimit(resource, &was)
		scratch.Equal(m.t, "the error of limiting", syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: was.Max}), nil)
		defer func() { _ = syscall.Setrlimit(resource, &was) }()
		do()
	}
	switch m.random.IntN(6) {
	case 0:
		most := []uint64{0, 5, 300, 1000}[m.random.IntN(4)]
		m.tell("  with no file growing past", most)
		limit(syscall.RLIMIT_FSIZE, most)
	case 1:
		free, _ := syscall.Dup(0)
		_ = syscall.Close(free)
		spare := 2 + m.random.IntN(4)
		m.tell("  with spare descriptors:", spare)
		limit(syscall.RLIMIT_NOFILE, uint64(free+spare))
	case 2:
		objects, _ := filepath.Glob(m.Path(".local/state/agentsh/checkpoints/v1/objects/*"))
		hidden := objects[m.random.IntN(len(objects))]
		m.tell("  with an object that cannot be read")
		_ = os.Rename(hidden, m.Path("hidden"))
		do()
		_ = os.Rename(m.Path("hidden"), hidden)
	default:
		do()
	}
}

// restore checks what holds of any restore. wanted is nil where the model does not know the outcome.
func (m *model) restore(wanted picture, do func() (*Result, error)) {
	m.restoreUnder(m.withFault, wanted, do)
}

func (m *model) restoreUnder(fault func(do func()), wanted picture, do func() (*Result, error)) {
	before := m.picture()
	var result *Result
	var err error
	fault(func() { result, err = do() })
	after := m.picture()
	m.tell("  changed", before.differences(after), "error", err)
	if result == nil {
		if err == nil || len(before.differences(after)) > 0 {
			m.fail("there is no result")
		}
		return
	}
	for _, path := range before.differences(after) {
		if !m.names(result, path, func(it *restore.Item) bool { return it.Outcome == restore.Restored || it.Outcome == restore.Failed }) {
			m.fail("%q has changed unannounced", path)
		}
	}
	for _, path := range wanted.differences(after) {
		if wanted != nil && (err == nil || !m.names(result, path, func(it *restore.Item) bool { return it.Outcome.IsShortfall() })) {
			m.fail("%q is %s, and not %s; the error does not name it", path, after[path], wanted[path])
		}
	}
	// A restore that displaces nothing goes ahead though its record cannot be written.
	isUnrecorded := result.TakeBack == "" && len(result.Displaced) == 0
	if len(before.differences(after)) > 0 && m.random.IntN(2) == 0 && !isUnrecorded {
		m.takeBack(result.TakeBack, before)
	}
}

// names reports whether an item of some outcome is the path, a folder around it, or one that it is left for.
func (m *model) names(result *Result, path string, counts func(*restore.Item) bool) bool {
	path = filepath.Join(m.project, path)
	return slices.ContainsFunc(result.Items, func(it *restore.Item) bool {
		named := strings.TrimSuffix(it.Path, "/...")
		return counts(it) && (files.Within(path, named) || files.Within(named, path))
	})
}

// takeBack shows that a restore has made no byte unrecoverable.
func (m *model) takeBack(id string, wanted picture) {
	m.tell("take back", id)
	_, err := m.open().Undo(idMark+id, Request{Dir: m.Dir})
	if differing := wanted.differences(m.picture()); err != nil || len(differing) > 0 {
		m.fail("%q are not as before the restore; the error is %v", differing, err)
	}
}

func (m *model) rewindPath() {
	id, path := m.anyStep(), m.anyPath()
	m.tell("rewind", id, path)
	wanted := m.picture()
	maps.DeleteFunc(wanted, func(name, _ string) bool { return files.Within(name, path) })
	for name, was := range m.before[id] {
		if files.Within(name, path) {
			wanted[name] = was
		}
	}
	m.restore(wanted, func() (*Result, error) { return m.rewind(id, "./"+path) })
}

func (m *model) act() {
	switch id := m.anyStep(); m.random.IntN(12) {
	case 0:
		m.rename()
	case 1:
		m.prune()
	case 2, 3:
		m.tell("rewind", id)
		m.restore(m.before[id], func() (*Result, error) { return m.rewind(id) })
	case 4:
		m.rewindPath()
	case 5:
		word := []string{"", idMark + id, "./" + m.anyPath()}[m.random.IntN(3)]
		m.tell("undo", word)
		m.restore(nil, func() (*Result, error) { return m.undo(word) })
	case 6:
		m.command()
		m.undoNewest()
	default:
		m.command()
	}
}

func (m *model) undoNewest() {
	id := m.steps[len(m.steps)-1]
	word := idMark + id
	if len(m.before[id].differences(m.picture())) > 0 && m.random.IntN(2) == 0 {
		word = ""
	}
	m.tell("undo the newest", word)
	m.restore(m.before[id], func() (*Result, error) { return m.undo(word) })
}

func TestRestoresAgreeWithAModel(t *testing.T) {
	// The limits of withFault hold for a whole process, and would break the log that `go test` has this one write.
	if !*isOwnProcess {
		own := exec.Command(os.Args[0], "-test.run", t.Name(), "-own-process", "-seeds", fmt.Sprint(*seeds))
		if out, err := own.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &model{fixture: newFixture(t, ""), random: rand.New(rand.NewPCG(seed, 30)), before: map[string]picture{}}
			m.scribble(m.random, 12)
			m.command()
			for range 30 {
				m.act()
			}
		})
	}
}

var (
	seeds        = flag.Int("seeds", 25, "how many runs the model test makes")
	isOwnProcess = flag.Bool("own-process", false, "run the model test in this process")
)
