//go:build unix

package history

import (
	"fmt"
	"os"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func (f *fixture) forget(wish Forgetting) error {
	wish.Dir = f.dir
	_, err := f.open().Forget(wish)
	return err
}

func (f *fixture) stores(text string) bool {
	return f.Sh("grep -rl --exclude=steps "+text+" .local || true") != ""
}

func TestAForgottenPathLeavesNoCopy(t *testing.T) {
	f := newFixture(t, "mkdir d; echo SECRET1 >d/key; echo 1 | tee a d/other")
	f.step("echo SECRET2 >d/key; echo 2 >a")
	f.remove("d")
	scratch.Equal(t, "the error", f.forget(Forgetting{Word: "d/key", DryRun: true}), nil)
	scratch.Equal(t, "whether a dry run leaves it", f.stores("SECRET1") && f.stores("SECRET2"), true)
	scratch.Equal(t, "the error", f.forget(Forgetting{Word: "d/key"}), nil)
	scratch.Equal(t, "whether it is stored", f.stores("SECRET"), false)
	scratch.Fails(t, errorOf(f.rewind("start")), "d/key was not restored", "forgotten")
	f.has("cat a d/*", "1 1")
}

func TestForgettingNamesTheSameBytesUnderAnotherName(t *testing.T) {
	f := newFixture(t, "echo SECRET >keys")
	f.step("mv keys .env")
	f.step("ls")
	scratch.Fails(t, f.forget(Forgetting{Word: ".env"}), "remain as ~/p/keys")
	scratch.Equal(t, "the error", f.forget(Forgetting{Word: "keys"}), nil)
	scratch.Equal(t, "whether it is stored", f.stores("SECRET"), false)
}

func TestForgettingAnEntryFreesItsBytesInTheCheckpointsToo(t *testing.T) {
	f := newFixture(t, "echo EARLIER >a")
	f.step("echo LARGE >a")
	entry := f.remove("a")
	f.step("ls")
	scratch.Equal(t, "the error", f.forget(Forgetting{Word: entry}), nil)
	scratch.Equal(t, "which versions are stored", fmt.Sprint(f.stores("EARLIER"), f.stores("LARGE")), "true false")
}

func TestForgettingStaysInTheProject(t *testing.T) {
	f := newFixture(t, "mkdir .git ../q ../q/.git; echo OURS >a; echo THEIRS >../q/b")
	f.remove("a")
	f.in("q").remove("b")
	scratch.Fails(t, f.in(".").forget(Forgetting{}), "--all")
	scratch.Fails(t, f.forget(Forgetting{Word: "../q/b"}), "another project", "--all")
	scratch.Equal(t, "the error", f.forget(Forgetting{}), nil)
	scratch.Equal(t, "what is stored", fmt.Sprint(f.stores("OURS"), f.stores("THEIRS")), "false true")
	scratch.Equal(t, "the error", f.forget(Forgetting{All: true}), nil)
	scratch.Equal(t, "whether anything is left", f.stores("THEIRS") || !f.open().IsEmpty(), false)
}

func TestForgettingFailsIfTheContentCannotBeDeleted(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may delete from any folder")
	}
	f := newFixture(t, "echo SECRET >a")
	f.step("ls")
	const objects = ".local/state/agentsh/checkpoints/v1/objects"
	f.Sh("chmod 500 " + objects)
	scratch.Fails(t, f.forget(Forgetting{}), "could not be deleted")
	scratch.Fails(t, f.forget(Forgetting{All: true}), "could not be deleted")
	f.Sh("chmod 700 " + objects)
	scratch.Equal(t, "the error", f.forget(Forgetting{All: true}), nil)
	scratch.Equal(t, "whether it is stored", f.stores("SECRET"), false)
}

func TestTheAdviceForBytesInAnotherProjectReachesIt(t *testing.T) {
	f := newFixture(t, "mkdir .git ../q ../q/.git; echo SECRET | tee a ../q/b")
	f.step("ls")
	f.in("q").step("ls")
	scratch.Fails(t, f.forget(Forgetting{Word: "a"}), "q/b --all")
}

func TestForgettingDoesNotDenyThatGitsConfigIsKept(t *testing.T) {
	f := newFixture(t, repository)
	f.step("ls")
	scratch.Fails(t, f.forget(Forgetting{Word: ".git/config"}), "recorded with git's state")
}
