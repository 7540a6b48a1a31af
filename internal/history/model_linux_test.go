package history

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/crash"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// ordeal is the model on a small disk of its own, with large files, small budgets, and processes that are killed.
type ordeal struct {
	*model
	// whole are the steps for which no shortage of space is an excuse: each must come back exactly.
	whole []string
	// kills counts them by the victim's job.
	kills map[string]int
}

const ampleBudget = 1e9

// change is an agent's command, which every other time changes a large file too.
func (o *ordeal) change() {
	before := o.picture()
	id := o.record("change")
	o.scribble(o.random, 1+o.random.IntN(3))
	if o.random.IntN(2) == 0 {
		o.changeLarge()
	}
	o.noteStep(id, before)
	o.whole = append(o.whole, id)
}

func (o *ordeal) changeLarge() {
	n := o.random.IntN(1e5)
	o.sh([]string{
		fmt.Sprintf("seq %d %d >large", n, n+200000),
		fmt.Sprintf("echo %d >>large", n),
		fmt.Sprintf("{ echo %d; cat large; } >longer; mv longer large", n),
		fmt.Sprintf("echo %d | dd of=large bs=10 seek=%[1]d conv=notrunc", n),
	}[o.random.IntN(4)])
}

// kill has another process do a job, and kills it before one of its first so many changes of a file.
func (o *ordeal) kill(most int, job string, args ...string) {
	own := []string{"-test.run=TestVictim", "-job", job, "-budget", fmt.Sprint(o.limits.MaxSize)}
	victim := exec.Command(testBinary, append(own, args...)...)
	victim.Dir = o.project
	victim.Env = o.Env
	victim.Stderr = os.Stderr
	point := 1 + o.random.IntN(most)
	wasKilled := crash.Before(o.t, point, victim)
	o.tell(job, args, "to be killed at", point, wasKilled)
	if wasKilled {
		o.kills[job]++
	}
}

func TestVictim(t *testing.T) {
	if *job == "" {
		t.Skip("it is only the process that the model kills")
	}
	dir, _ := os.Getwd()
	h := Open(places.Locate(os.LookupEnv), config.Undo{Enabled: true, Days: 7, MaxSize: *budget})
	switch *job {
	case "record":
		_ = h.Checkpoints.RecordWhole(h.projectAt(dir), checkpoint.Step{Time: time.Now(), Agent: "test"})
	case "restore":
		if moment, err := h.At(flag.Arg(0), dir, nil); err == nil {
			_, _ = h.Rewind(moment, Request{Dir: dir})
		}
	default:
		h.Upkeep()
	}
	os.Exit(0) // the test's own output is no point to be killed at
}

func (o *ordeal) makeUpkeepDue() { o.Sh("rm -f " + shelfInHome + "/usage") }

func (o *ordeal) killRecording() {
	o.change()
	o.changeLarge()
	o.kill(16, "record")
}

// killCutting first turns all pieces into the plain copies that a command in a hurry leaves.
func (o *ordeal) killCutting() {
	o.Sh("cd " + shelfInHome + `/pieces
		for h in $(ls ../lists); do cut -c1-64 ../lists/$h | xargs cat | gunzip >../objects/$h; done
		rm -f ../lists/* ./*`)
	o.makeUpkeepDue()
	o.kill(90, "cut")
}

func (o *ordeal) killPruning() {
	o.limits.MaxSize = o.open().Size() * int64(1+o.random.IntN(9)) / 10
	o.makeUpkeepDue()
	o.kill(50, "prune")
	o.limits.MaxSize = ampleBudget
	o.whole = nil
	// A pruning with space to spare lets the project record its large file again.
	o.makeUpkeepDue()
	o.open().Upkeep()
}

func (o *ordeal) killAdopting() {
	before, inside := o.picture(), o.open()
	dirs := inside.Dirs
	dirs.State = o.Write("read-only", "")
	inside = Open(dirs, o.limits)
	step := checkpoint.Step{ID: checkpoint.NewID(), Time: time.Now(), Agent: "test"}
	scratch.Equal(o.t, "the error in a sandbox", inside.Checkpoints.RecordWhole(inside.projectAt(o.project), step), nil)
	o.scribble(o.random, 3)
	o.noteStep(step.ID, before)
	o.whole = append(o.whole, step.ID)
	o.kill(60, "adopt")
	o.requireSound()
	o.open().Upkeep()
	o.tell("the system sweeps the stand-in")
	scratch.Equal(o.t, "the error of sweeping", os.RemoveAll(inside.Checkpoints.Folders()[0]), nil)
	o.requireBack(step.ID, before)
}

// killRestoring shows that one can go on after a killed rewind, or back.
func (o *ordeal) killRestoring() {
	o.change()
	id, before := o.whole[o.random.IntN(len(o.whole))], o.picture()
	o.kill(40, "restore", id)
	h := o.open()
	switch killed := h.newestStep(h.ProjectOf(o.project)); {
	case len(before.differences(o.picture())) == 0, o.random.IntN(2) == 0:
		o.requireBack(id, o.before[id])
	default:
		o.requireBack(killed.ID, before)
	}
}

// onAFullDisk calls do with next to no room left.
func (o *ordeal) onAFullDisk(do func()) {
	left := []int64{0, 4 << 10, 32 << 10, 300 << 10}[o.random.IntN(4)]
	o.tell("  with so many bytes free:", left)
	free, _, _ := files.Space(o.Dir)
	filler, _ := os.Create(o.Path("filler"))
	scratch.Equal(o.t, "the error of filling", syscall.Fallocate(int(filler.Fd()), 0, 0, free-left), nil)
	do()
	_ = filler.Close()
	_ = os.Remove(filler.Name())
	// A restore may have moved a version out of the store, and upkeep has had to free what it could.
	o.whole = nil
}

func (o *ordeal) fillTheDisk() {
	switch id := o.anyStep(); o.random.IntN(3) {
	case 0:
		o.tell("rewind", id)
		o.restoreUnder(o.onAFullDisk, o.before[id], func() (*Result, error) { return o.rewind(id) })
	case 1:
		o.tell("record")
		h := o.open()
		step := checkpoint.Step{ID: checkpoint.NewID(), Time: time.Now(), Agent: "test"}
		o.changeLarge()
		o.onAFullDisk(func() { _ = h.Checkpoints.RecordWhole(h.projectAt(o.project), step) })
		if len(o.open().Checkpoints.Find(step.ID)) > 0 {
			o.noteStep(step.ID, o.picture())
		}
	default:
		o.tell("upkeep")
		o.makeUpkeepDue()
		o.onAFullDisk(o.open().Upkeep)
		o.makeUpkeepDue()
		o.open().Upkeep()
	}
}

func (o *ordeal) requireBack(id string, wanted picture) {
	o.tell("rewind", id)
	_, err := o.rewind(id)
	if differing := wanted.differences(o.picture()); err != nil || len(differing) > 0 {
		o.fail("%q are not back; the error is %v", differing, err)
	}
}

// requireSound holds at all times: no step has left the log, and what one lacks was freed on purpose.
func (o *ordeal) requireSound() {
	store := o.open().Checkpoints
	if damaged := store.Verify(func(int, int) {}).Damaged; len(damaged) > 0 {
		o.fail("versions of %q are damaged", damaged)
	}
	for _, id := range o.steps {
		if len(store.Find(id)) == 0 {
			o.fail("the step %s is gone", id)
		}
	}
}

func (o *ordeal) run() {
	o.scribble(o.random, 12)
	o.sh("seq 200000 >large")
	trials := []func(){o.killRecording, o.killCutting, o.killPruning, o.killAdopting, o.killRestoring, o.fillTheDisk}
	for _, i := range o.random.Perm(len(trials)) {
		o.change()
		trials[i]()
		o.requireSound()
		o.change()
		if id := o.anyStep(); slices.Contains(o.whole, id) {
			o.requireBack(id, o.before[id])
		} else {
			o.tell("rewind, with an excuse,", id)
			o.restoreUnder(func(do func()) { do() }, o.before[id], func() (*Result, error) { return o.rewind(id) })
		}
	}
}

// runWithOwnMounts runs a test again, in a process whose mounts no other sees.
func runWithOwnMounts(t *testing.T) {
	unshare := []string{"--user", "--map-root-user", "--mount"}
	if out, err := exec.Command("unshare", append(unshare, "true")...).CombinedOutput(); err != nil {
		t.Skipf("there are no user namespaces: %v %s", err, out)
	}
	const script = `mount -t tmpfs -o size=64m none "$TMPDIR" && exec "$@"`
	own := exec.Command("unshare", append(unshare, "sh", "-c", script, "sh",
		testBinary, "-test.run", t.Name(), "-own-process", "-seeds", fmt.Sprint(*seeds))...)
	own.Env = append(os.Environ(), "TMPDIR="+t.TempDir(), "GOTMPDIR=")
	if out, err := own.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestKillsAFullDiskAndSmallBudgetsAgreeWithTheModel(t *testing.T) {
	if !*isOwnProcess {
		runWithOwnMounts(t)
		return
	}
	kills := map[string]int{}
	for seed := range uint64(*seeds / 6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f := newFixture(t, "mkdir ../tmp")
			f.Env = append(f.Env, "TMPDIR="+f.Path("tmp"))
			m := &model{fixture: f, random: rand.New(rand.NewPCG(seed, 31)), before: map[string]picture{}}
			(&ordeal{model: m, kills: kills}).run()
		})
	}
	for job := range strings.FieldsSeq("record cut prune adopt restore") {
		if kills[job] == 0 {
			t.Errorf("no process was killed that was to %s", job)
		}
	}
}

var (
	testBinary, _ = os.Executable()
	job           = flag.String("job", "", "what TestVictim is to do")
	budget        = flag.Int64("budget", 0, "TestVictim's max_size")
)
