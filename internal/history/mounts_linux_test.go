package history

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// mayMount runs the test again in a mount namespace, and is true only there.
func mayMount(t *testing.T) bool {
	const inside = "AGENTSH_TEST_MAY_MOUNT"
	if os.Getenv(inside) != "" {
		return true
	}
	if exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil {
		t.Skip("this system allows no mount namespace")
	}
	again := exec.Command("unshare", "--map-root-user", "--mount", os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), inside+"=1")
	if out, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

// mount runs a script that mounts something at a name in the project.
func (f *fixture) mount(name, script string) (unmount func()) {
	f.sh(script)
	unmount = func() { _ = syscall.Unmount(f.project+"/"+name, syscall.MNT_DETACH) }
	f.t.Cleanup(unmount)
	return unmount
}

func TestARewindLeavesAnotherMountAndNamesIt(t *testing.T) {
	if !mayMount(t) {
		return
	}
	f := newFixture(t, "mkdir full ../other; echo old | tee a full/x; echo photo >../other/photo")
	f.step("echo new >a")
	f.mount("new/bound", "mkdir -p new/bound; mount --bind ../other new/bound")
	result := f.must(f.rewind("start"))
	f.has("cat a new/bound/photo", "old photo")
	scratch.Equal(t, "what is left out", result.With(restore.LeftOut)[1].Path, f.Path("p/new/bound"))

	f.mount("full", "mount -t tmpfs volume full; echo mine >full/x")
	scratch.Fails(t, errorOf(f.rewind("start")), "full", "another mount")
	f.has("cat full/x", "mine")
}

func TestAProjectThatIsAMountIsRecorded(t *testing.T) {
	if !mayMount(t) {
		return
	}
	f := newFixture(t, "")
	f.mount("", `mount -t tmpfs volume "$PWD"`)
	f.sh("echo old >a")
	f.step("echo new >a")
	f.must(f.rewind("start"))
	f.has("cat a", "old")
}

func TestAnEntryGoesBackOnlyIntoTheMountThatItCameFrom(t *testing.T) {
	if !mayMount(t) {
		return
	}
	f := newFixture(t, "mkdir data; echo below >data/x")
	below := f.remove("data/x")
	f.mount("data", "mount -t tmpfs volume data; echo above >data/x")
	scratch.Fails(t, errorOf(f.undo(below)), "mounted at")
	f.has("cat data/x", "above")
	f.must(f.undo(f.remove("data/x")))
	f.has("cat data/x", "above")
}

func TestASandboxsEmptyMountsAreNoChange(t *testing.T) {
	if !mayMount(t) {
		return
	}
	f := newFixture(t, "echo old >a")
	f.step("echo 1 >a")
	unmount := f.mount(".codex", "mkdir .codex; mount -t tmpfs -o ro none .codex")
	f.step("echo 2 >a")
	unmount()
	f.sh("rmdir .codex")
	var paths []string
	for _, line := range f.log().Lines {
		for _, c := range line.Changes {
			paths = append(paths, c.Path)
		}
	}
	scratch.Equal(t, "the changes", strings.Join(paths, " "), "a a")
}
