//go:build unix

package history

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// edit is an edit tool's change of one file, as its hooks report it. It returns the step's id.
func (f *fixture) edit(name, script string) string {
	id := f.begin(checkpoint.Step{Command: "Edit " + name, Only: checkpoint.Edits, IsAnnounced: true, Paths: []string{name}})
	f.sh(script)
	f.end()
	return id
}

// authors lists each row of the log that has a change, oldest first.
func (f *fixture) authors() string {
	var rows []string
	for _, line := range slices.Backward(f.log().Lines) {
		for _, c := range line.Changes {
			rows = append(rows, cmp.Or(string(line.Between), strings.Fields(line.Command)[0])+":"+c.Path)
		}
	}
	return strings.Join(rows, " ")
}

func setLine(number int, text string) string {
	return fmt.Sprintf("sed '%ds/.*/%s/' a >../new; cat ../new >a", number, text)
}

func TestWhatChangesBetweenStepsIsAnothersOnlyIfHooksReportEdits(t *testing.T) {
	f := newFixture(t, "")
	hooked := f.as("one")
	hooked.step("touch a")
	f.sh("touch b")
	hooked.edit("d/c", "mkdir d; touch d/c mine")
	f.sh("touch e")
	f.step("ls")
	hooked.step("touch g")
	f.sh("touch h")
	scratch.Equal(t, "the authors", f.authors(), "touch:a other:b Edit:d/c other:mine unknown:e touch:g unknown:h")
}

func TestAChangeUnderTwoStepsIsThatOfTheOneWhichNamesIt(t *testing.T) {
	f := newFixture(t, "")
	one, two := f.as("one"), f.as("two")
	one.begin(checkpoint.Step{Command: "first a", IsAnnounced: true})
	f.sh("touch early")
	two.record("cat a")
	f.sh("touch still")
	two.begin(checkpoint.Step{Command: "second", IsAnnounced: true})
	f.sh("touch a both")
	one.end()
	f.sh("touch late")
	two.end()
	scratch.Equal(t, "the authors", f.authors(), "first:a first:early first:still second:late unknown:both")
}

func TestACommandThatAHookAndItsShellReportIsOneStep(t *testing.T) {
	f := newFixture(t, "").as("one")
	announced := f.begin(checkpoint.Step{Command: "make", IsAnnounced: true, Call: "c"})
	f.sh("touch while-asked")
	f.begin(checkpoint.Step{Command: "make", Shell: os.Getpid()})
	f.sh("touch made")
	f.end()
	scratch.Equal(t, "the authors", f.authors(), "other:while-asked make:made")
	f.must(f.undo(announced))
	f.has("ls", "while-asked")
}

func TestAStepRunsForAsLongAsItsShell(t *testing.T) {
	f := newFixture(t, "")
	born, _ := proc.StartOf(os.Getpid())
	f.as("one").begin(checkpoint.Step{Command: "server", Shell: os.Getpid(), Born: born})
	f.as("two").step("ls")
	f.sh("touch a")
	f.open().EndWhole(Ending{Shell: os.Getpid()})
	f.sh("touch b")
	scratch.Equal(t, "the authors", f.authors(), "server:a other:b")
}

func TestUndoOfAStepMergesOrNamesTheLines(t *testing.T) {
	f := newFixture(t, "seq 9 >a")
	first, second := f.step(setLine(2, "bad")), f.step(setLine(2, "worse"))
	f.step(setLine(8, "good") + "; chmod 700 a")
	scratch.Fails(t, errorOf(f.undo(first)), "a in line 2", "--to")
	scratch.Equal(t, "whether it is merged", f.must(f.undo(second)).Items[0].IsMerged, true)
	f.must(f.undo(first))
	f.has("test -x a; cat a", "1 2 3 4 5 6 7 good 9")
}

func TestUndoOfASessionLeavesEverybodyElsesWork(t *testing.T) {
	f := newFixture(t, "seq 9 >a; touch gone")
	one, two := f.as("one"), f.as("two")
	one.edit("a", setLine(1, "one"))
	f.sh(setLine(3, "mine"))
	two.step(setLine(5, "two"))
	one.step(setLine(7, "one") + "; touch new")
	one.remove("gone")
	target, _ := f.open().Find(one.actor.Session, f.dir)
	changes, _ := target.Row.Patch(f.dir, []string{"a"})
	scratch.Equal(t, "the lines that it shows", changes.Each()[0].Added, 2)
	f.must(f.undo(one.actor.Session))
	f.has("ls; cat a", "a gone 1 2 mine 4 two 6 7 8 9")
	f.must(f.undo(""))
	f.has("cat a", "1 2 mine 4 5 6 7 8 9")
}

func TestARewindKeepsWhatIsAnothers(t *testing.T) {
	f := newFixture(t, "seq 9 >a; touch old")
	one, two := f.as("one"), f.as("two")
	one.edit("a", setLine(1, "one"))
	one.step("mkdir d; touch d/made")
	f.sh(setLine(3, "mine") + "; touch d/mine; rm old")
	two.edit("a", setLine(5, "two"))
	scratch.Equal(t, "the lines of the diff", patchOf(f.at("start", "a")).Each()[0].Added, 2)
	f.must(f.rewind("start"))
	f.has("ls . d; cat a", ".: a d d: mine 1 2 mine 4 5 6 7 8 9")
	all := f.at("start")
	all.IsPlain = true
	f.must(f.open().Rewind(all, Request{}))
	f.has("ls; cat a", "a old 1 2 3 4 5 6 7 8 9")
}

func TestARewindLeavesAFileWhoseLineBothHaveChanged(t *testing.T) {
	f := newFixture(t, "seq 3 >a").as("one")
	f.step(setLine(2, "agent") + "; touch b")
	f.sh(setLine(2, "mine"))
	scratch.Fails(t, errorOf(f.rewind("start")), "line 2", "--all")
	f.has("ls; cat a", "a 1 mine 3")
}

func TestARewindListsTheUnknownApartAndSparesANewRepository(t *testing.T) {
	f := newFixture(t, "")
	f.step("touch a")
	f.sh("touch b; mkdir -p clone/.git; touch clone/c")
	result := f.must(f.rewind("start"))
	f.has("ls . clone", ".: clone clone: c")
	scratch.Equal(t, "what is unknown", f.Names(slices.Collect(maps.Keys(result.Unknown))), "p/b")
}

func TestAStretchThatChangedNothingHasNoStart(t *testing.T) {
	f := newFixture(t, "")
	h := f.open()
	record := func(ago time.Duration, step checkpoint.Step) string {
		step.ID, step.Time = checkpoint.NewID(), time.Now().Add(-ago)
		scratch.Equal(t, "the error", h.Checkpoints.RecordWhole(h.ProjectOf(f.dir), step), nil)
		return step.ID
	}
	yesterday := record(20*time.Hour, checkpoint.Step{})
	f.sh("touch a")
	record(20*time.Hour-time.Second, checkpoint.Step{IsEnd: true})
	f.sh("touch overnight")
	today := record(time.Minute, checkpoint.Step{Only: checkpoint.Reads})
	scratch.Equal(t, "the start", f.at("start").Step.ID, yesterday)
	f.step("touch b")
	scratch.Equal(t, "the start after a change", f.at("start").Step.ID, today)
}

func TestADiffBetweenTwoMoments(t *testing.T) {
	f := newFixture(t, "")
	f.step("touch a")
	second, third := f.step("touch b"), f.step("touch c")
	m, err := f.open().Range(second, third, f.dir, nil, false)
	scratch.Equal(t, "the error", err, nil)
	scratch.Equal(t, "the changes", fmt.Sprint(len(patchOf(m).Changes), patchOf(m).Changes[0].Path), "1b")
}

// firstHunks wants the first hunk of each text, and no other file.
type firstHunks struct{}

func (firstHunks) Hunks(string, *patch.Hunks) []int { return []int{0} }
func (firstHunks) Whole(string, string) bool        { return false }

func TestOnlyWhatIsPickedIsTakenBack(t *testing.T) {
	f := newFixture(t, "seq 20 >a")
	f.step(setLine(1, "x") + ";" + setLine(20, "y") + "; touch b")
	f.must(f.open().Undo("", Request{Dir: f.dir, Pick: firstHunks{}}))
	f.has("ls; sed -n '1p;20p' a", "a b 1 y")
	f.must(f.undo(""))
	f.has("ls; sed -n '1p;20p' a", "a 1 20")
}

func TestUndoOfASessionBringsBackNothingThatItMadeAndDeleted(t *testing.T) {
	f := newFixture(t, "").as("one")
	f.step("touch scratch; echo 1 >a")
	f.remove("scratch")
	f.must(f.undo(f.actor.Session))
	f.has("ls", "")
}

func TestABareUndoDoesNotReplaceWhatIsAnothers(t *testing.T) {
	f := newFixture(t, "echo 1 >a").as("one")
	f.remove("a")
	f.sh("echo mine >a")
	scratch.Fails(t, errorOf(f.undo("")), "changed again")
	f.has("cat a", "mine")
}

func TestARewindDoesNotCallARenamedFileTakenBack(t *testing.T) {
	f := newFixture(t, "echo 1 >a").as("one")
	f.step("echo 2 >a")
	f.sh("mv a b")
	scratch.Fails(t, errorOf(f.rewind("start")), "renamed")
}

func TestAnAnnouncedStepThatNeverEndsIsNotBlamedForEver(t *testing.T) {
	f := newFixture(t, "")
	h := f.open()
	declined := checkpoint.Step{Time: time.Now().Add(-time.Hour), Command: "make", IsAnnounced: true, ReportsEdits: true}
	scratch.Equal(t, "the error", h.Checkpoints.RecordWhole(h.ProjectOf(f.dir), declined), nil)
	f.sh("touch mine")
	scratch.Equal(t, "the authors", f.authors(), "unknown:mine")
}

func TestAnEditOfWhatCheckpointsLeaveOutIsCovered(t *testing.T) {
	f := newFixture(t, "mkdir node_modules; echo 1 >node_modules/a").as("one")
	f.open().RecordEdit(Edit{Actor: f.actor, Tool: "Edit", Dir: f.project, Paths: []string{f.Path("p/node_modules/a")}})
	f.sh("echo 2 >node_modules/a")
	f.end()
	f.must(f.undo(f.actor.Session))
	f.has("cat node_modules/a", "1")
}

func TestNoRestoreDisplacesAnothersWorkToMakeWay(t *testing.T) {
	for _, c := range []struct{ agents, mine, shows string }{
		{"rm a; mkdir a; touch a/made", "echo mine >a/mine", "cat a/mine"},
		{"rm d/b", "rmdir d; echo mine >d", "cat d"},
		{"rm d/b", "mv d e; ln -s e d; echo mine >e/mine", "cat d/mine"},
	} {
		f := newFixture(t, "mkdir d; touch a d/b").as("one")
		step := f.step(c.agents)
		f.sh(c.mine)
		scratch.Fails(t, errorOf(f.undo("")), "nothing was changed")
		scratch.Fails(t, errorOf(f.undo(step)), "nothing was changed")
		scratch.Fails(t, errorOf(f.rewind("start")), "stands in its way")
		f.has(c.shows, "mine")
	}
}

func TestARewindSparesANewBareRepository(t *testing.T) {
	f := newFixture(t, "")
	f.step("touch a")
	f.sh("git init -q --bare mine.git")
	f.must(f.rewind("start"))
	f.has("ls; git -C mine.git rev-parse --is-bare-repository", "mine.git true")
}

func TestASessionThatHasEnteredANestedRepositoryIsStillTheAuthorAboveIt(t *testing.T) {
	f := newFixture(t, "mkdir -p .git sub/.git").as("one")
	f.step("touch a")
	f.open().Record(Command{Actor: f.actor, Line: cmdline.Line{Text: "touch b", Dir: f.Path("p/sub")}})
	f.sh("touch sub/b")
	f.end()
	f.open().RecordEdit(Edit{Actor: f.actor, Tool: "Edit", Dir: f.Path("p/sub"), Paths: []string{f.Path("p/sub/c")}})
	f.sh("touch sub/c")
	f.end()
	scratch.Equal(t, "the authors", f.authors(), "touch:a touch:sub/b Edit:sub/c")
	scratch.Equal(t, "those in it", f.in("p/sub").authors(), "touch:b Edit:c")
}

func TestTakingBackARestoreKeepsLaterEditsOrNamesThem(t *testing.T) {
	f := newFixture(t, "seq 9 >a; echo old >b").as("one")
	f.step(setLine(2, "bad") + "; echo bad >b")
	f.must(f.rewind("start"))
	f.sh(setLine(8, "mine") + "; echo mine >b")
	notes := fmt.Sprint(f.must(f.undo("")).Notes)
	f.has("cat a b", "1 bad 3 4 5 6 7 mine 9 bad")
	scratch.Equal(t, "whether "+notes+" names b", strings.Contains(notes, "1 file (~/p/b)"), true)
}

func TestASecondUndoOfASessionBlamesNoConflict(t *testing.T) {
	f := newFixture(t, "seq 9 >a")
	one := f.as("one")
	one.step(setLine(2, "bad"))
	f.as("two").step(setLine(8, "good"))
	one.step(setLine(2, "worse"))
	f.must(f.undo(one.actor.Session))
	scratch.Fails(t, errorOf(f.undo(one.actor.Session)), "taken back already")
}

func TestUndoOfASessionFailsUntilItsOtherProjectsAreBack(t *testing.T) {
	f := newFixture(t, "mkdir ../other ../only-seen").as("one")
	f.step("touch a")
	f.in("other").step("touch b")
	f.in("only-seen").step("umask")
	scratch.Fails(t, errorOf(f.undo(f.actor.Session)), "has changed ~/other too")
	f.has("ls . ../other", ".: ../other: b")
	f.must(f.in("other").undo(f.actor.Session))
	f.has("ls ../other", "")
}
