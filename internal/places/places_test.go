//go:build unix

package places

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestFoldersFollowTheXDGRulesAndTheShellsStart(t *testing.T) {
	d := Locate(proc.EnvOf("HOME=/h", "XDG_CONFIG_HOME=relative", "XDG_STATE_HOME=/s"))
	scratch.Equal(t, "the folders", d.Config+" "+d.State, "/h/.config/agentsh /s/agentsh")
	later := []string{"HOME=/tmp/test"}
	for _, v := range d.Record() {
		later = append(later, v.Name+"="+v.Value)
	}
	atStart := LocateAtStart(proc.EnvOf(later...))
	scratch.Equal(t, "the folders under another HOME", atStart.Home+" "+atStart.State, "/h /s/agentsh")
	for path, want := range map[string]string{"~": "/h", "~/a": "/h/a", "$HOME/a": "/h/a", "~other/a": "~other/a", "a/~": "a/~"} {
		scratch.Equal(t, path, d.Expand(path), want)
	}
}

func TestADesktopsOwnFoldersArePersonal(t *testing.T) {
	h := scratch.New(t, `mkdir .config; echo 'XDG_MUSIC_DIR="$HOME/Musik"' >.config/user-dirs.dirs`).Adopt()
	personal := Locate(h.Lookup).Personal()
	scratch.Equal(t, "Musik", slices.Contains(personal, h.Path("Musik")), true)
	scratch.Equal(t, "the cache", slices.Contains(personal, h.Path(".cache")), false)
}

// These folders exist only on macOS, so the guard's table cannot ask about them.
func TestPlacesOfMacOS(t *testing.T) {
	h := scratch.New(t, "mkdir -p Library/Keychains 'Library/Mobile Documents/com~apple~CloudDocs'")
	var standard Set
	standard.AddStandard(Locate(h.Lookup), nil)
	for _, path := range []string{"/private/var/log", dataVolume, dataVolume + "/Users", h.Path("Library"), h.Path("Library/Keychains"), h.Path("Library/Mobile Documents")} {
		if place, _ := standard.LostWith(path); place.Path == "" {
			t.Errorf("%s is not precious", path)
		}
	}
}

func TestOperandsResolveAsTheSystemResolvesThem(t *testing.T) {
	h := scratch.New(t, "mkdir -p a/b; ln -s a/b link")
	r := Resolver{Dir: h.Dir}
	for operand, want := range map[string]string{"link": "link", "link/": "a/b", "link/..": "a", "link/f": "a/b/f", "none/f": ""} {
		scratch.Equal(t, operand, h.Names([]string{r.Named(operand)}), want)
	}
	scratch.Equal(t, "a path out of a deleted folder", Real(h.Path("a/gone"), "../b"), h.Path("a/b"))
}

func TestHomeIsNoProject(t *testing.T) {
	h := scratch.New(t, "mkdir -p .git notes/a repo/.git repo/src")
	d := Locate(h.Lookup)
	for dir, want := range map[string]string{h.Path("repo/src"): h.Path("repo"), h.Path("notes/a"): h.Path("notes/a"), h.Dir: "", "/": "", "/usr": ""} {
		scratch.Equal(t, dir, d.ProjectOf(dir), want)
	}
}

func TestOnlyWhatAToolSurelyMadeIsRebuildable(t *testing.T) {
	h := scratch.New(t, `mkdir -p node_modules target fake __pycache__ env/bin env/lib/python3/site-packages
echo '`+files.CacheSignature+`' >target/CACHEDIR.TAG
touch fake/CACHEDIR.TAG __pycache__/a.pyc __pycache__/notes.txt env/pyvenv.cfg env/main.py env/bin/activate env/bin/deploy.sh`)
	for name, want := range map[string]bool{
		"node_modules": true, "target": true, "__pycache__/a.pyc": true, "env/lib/python3/site-packages": true, "env/bin/activate": true,
		"fake": false, "__pycache__/notes.txt": false, "env": false, "env/main.py": false, "env/bin/deploy.sh": false,
	} {
		info, _ := os.Lstat(h.Path(name))
		scratch.Equal(t, name, IsRebuildable(h.Path(name), info.Mode().Type()), want)
	}
}

func TestSkipTakesANameAnEndOrAWholePath(t *testing.T) {
	h := scratch.New(t, "")
	skip := Locate(h.Lookup).Skip([]string{"*.iso", "build/out", "~/data/**/raw"})
	for name, want := range map[string]bool{"a/b.iso": true, "a/build/out": true, "data/x/y/raw": true, "a/out": false, "other/raw": false} {
		scratch.Equal(t, name, skip.Matches(h.Path(name)), want)
	}
}

func TestAStoreThatCannotBeWrittenGetsAStandIn(t *testing.T) {
	h := scratch.New(t, "mkdir tmp; touch .local")
	d := Locate(proc.EnvOf("HOME="+h.Dir, "TMPDIR="+h.Path("tmp")))
	written := ""
	scratch.Equal(t, "the error", d.WriteInStore("s", func(root string) error { written = root; return nil }), nil)
	roots, _ := d.Stores("s")
	if !strings.HasPrefix(written, h.Path("tmp")) || !slices.Equal(roots, []string{written}) {
		t.Errorf("wrote in %s, and found %q", written, roots)
	}
}

func TestASandboxsInnerStandInIsFound(t *testing.T) {
	for _, c := range []struct {
		name, inner string
		// knowsOuter: the sandbox can write the temporary directory around its own.
		knowsOuter, needsSearch bool
	}{
		{"by its name", "claude", false, false},
		{"by its pointer", "box", true, false},
		{"by a search that is remembered", "box", false, true},
	} {
		h := scratch.New(t, "mkdir -p tmp/"+c.inner+"; touch .local")
		outside := Locate(proc.EnvOf("HOME="+h.Dir, "TMPDIR="+h.Path("tmp")))
		inside := Locate(proc.EnvOf("HOME="+h.Dir, "TMPDIR="+h.Path("tmp/"+c.inner)))
		if c.knowsOuter {
			inside.presentTemp = h.Path("tmp")
		}
		scratch.Equal(t, "the error", inside.WriteInStore("s", func(string) error { return nil }), nil)
		roots, _ := outside.Stores("s")
		scratch.Equal(t, c.name+", without a search", len(roots) == 1, !c.needsSearch)
		outside.FindStandIns()
		roots, _ = outside.Stores("s")
		scratch.Equal(t, c.name+", after one", len(roots), 1)
		h.Sh("rm -r tmp/" + c.inner)
		outside.FindStandIns()
		scratch.Equal(t, c.name+": the pointers once it is gone", len(outside.pointerFiles()), 0)
	}
}

func TestAFolderThatAllShareIsATemporaryOne(t *testing.T) {
	h := scratch.New(t, "mkdir -p tmp/claude shared own; chmod 1777 shared")
	d := Locate(proc.EnvOf("HOME="+h.Dir, "TMPDIR="+h.Path("tmp")))
	for name, want := range map[string]bool{"tmp": true, "tmp/claude": true, "shared": true, "own": false} {
		scratch.Equal(t, name, d.IsTemp(h.Path(name)), want)
	}
}

func TestATemporaryDirectoryInHomeHoldsScratchFiles(t *testing.T) {
	h := scratch.New(t, "mkdir tmp")
	d := Locate(proc.EnvOf("HOME="+h.Dir, "TMPDIR="+h.Path("tmp")))
	scratch.Equal(t, "a file in it", d.IsScratch(h.Path("tmp/cwd")), true)
	scratch.Equal(t, "a file beside it", d.IsScratch(h.Path("notes")), false)
	d = Locate(proc.EnvOf("HOME="+h.Dir, "TMPDIR="+h.Dir))
	scratch.Equal(t, "a file of a HOME that is the temporary directory", d.IsScratch(h.Path("notes")), false)
}
