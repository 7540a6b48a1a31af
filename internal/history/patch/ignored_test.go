//go:build unix

package patch

import (
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// fixture is the project p in a throw-away home.
type fixture struct {
	*scratch.Home
	t     *testing.T
	store *checkpoint.Store
}

func newFixture(t *testing.T, script string) fixture {
	h := scratch.New(t, "mkdir p; cd p\n"+script).Adopt()
	return fixture{h, t, &checkpoint.Store{Undo: config.Undo{Days: 7, MaxSize: 1e9}, Dirs: places.Locate(h.Lookup)}}
}

func (f fixture) record() checkpoint.Tree {
	project := checkpoint.Project{Path: f.Path("p"), Key: "p"}
	step := checkpoint.Step{ID: checkpoint.NewID(), Time: time.Now()}
	scratch.Equal(f.t, "the error of recording", f.store.RecordWhole(project, step), nil)
	return f.store.TreeOf(f.store.Find(step.ID)[0])
}

// change returns the patch of a script.
func (f fixture) change(script string, scope ...string) Patch {
	before := f.record()
	f.Sh("cd p\n" + script)
	after := f.record()
	return Of(f.Path("p"), before, after, checkpoint.Diff(before, after, scope), scope)
}

// withheld returns the files whose text is not shown because of git's rules.
func withheld(p Patch) string {
	var paths []string
	for _, f := range p.Each() {
		if strings.Contains(f.Note, "ignored") && len(f.Text) == 0 {
			paths = append(paths, f.Path)
		}
	}
	return strings.Join(paths, " ")
}

func TestWhichFilesAreIgnored(t *testing.T) {
	const repo = "git init -q; echo '*.env' >.gitignore; echo 1 >a.env\n"
	const nested = "mkdir app; (cd app; git init -q; echo key >.gitignore; echo 1 | tee key b.env)\n"
	for name, c := range map[string]struct{ setup, change, want string }{
		"at both sides":          {repo, "echo 2 | tee a.env plain", "a.env"},
		"only before":            {repo, "rm .gitignore a.env", "a.env"},
		"only after":             {repo, "echo 2 >key; echo key >>.gitignore", "key"},
		"by a deleted folder's":  {repo + "mkdir d; echo key >d/.gitignore; echo 1 >d/key", "rm -r d", "d/key"},
		"by info/exclude":        {repo + "echo /key >.git/info/exclude", "echo 2 >key; echo x >.gitignore", "key"},
		"taken out again":        {repo + "echo '!a.env' >>.gitignore", "echo 2 >a.env", ""},
		"tracked":                {repo + "git add -f a.env", "echo 2 | tee a.env b.env", "b.env"},
		"tracked among many":     {repo + "git add -f a.env", "mkdir $(seq -f %g.env 30); echo 2 >a.env", ""},
		"tracked under SHA-256":  {"git init -q --object-format=sha256\n" + repo + "git add -f .", "echo 2 >a.env", ""},
		"behind a link by now":   {repo + "mkdir d; echo 1 >d/b.env", "rm -r d; ln -s .. d; rm a.env", "a.env d/b.env"},
		"named like magic":       {repo, "echo 2 >':!x.env'", ":!x.env"},
		"in a nested repository": {repo + nested, "echo 2 | tee app/key app/b.env key", "app/key"},
		"below a plain folder":   {nested, "echo 2 | tee app/key key", "app/key"},
		"in a deleted one":       {repo + nested, "rm -rf app", "app/key"},
		"once .git has gone":     {repo, "rm -rf .git; echo 2 >a.env", "a.env"},
		"in no repository":       {"echo key >.gitignore", "echo 2 >key", ""},
		"in a submodule": {
			repo + nested + "(cd app; git add .; git commit -qm one); mv app ..; git submodule -q add ../app",
			"echo 2 | tee app/key app/b.env", "app/key",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.setup)
			p := f.change(c.change)
			scratch.Equal(t, "what is withheld", withheld(p), c.want)
			scratch.Equal(t, "that with the index at hand", withheld(p.With(StartIndex(f.Path("p")))), c.want)
		})
	}
}

func TestOnlyItsVeryPathShowsAnIgnoredFile(t *testing.T) {
	f := newFixture(t, "git init -q; echo key >.gitignore; mkdir d")
	scratch.Equal(t, "what its folder withholds", withheld(f.change("echo 1 >d/key", "d")), "d/key")
	scratch.Equal(t, "what its path withholds", withheld(f.change("echo 2 >d/key", "d/key")), "")
}

func TestNoTextShowsIfGitFails(t *testing.T) {
	f := newFixture(t, "git init -q")
	p := f.change("echo 1 >key")
	f.Write(".gitconfig", "[broken")
	scratch.Equal(t, "what is withheld", withheld(p), "key")
}

func TestAskingRunsNothingThatTheRepositoryNames(t *testing.T) {
	f := newFixture(t, "git init -q; echo key >.gitignore; git add .")
	p := f.change("echo 1 >key")
	f.Sh("git -C p config core.fsmonitor " + f.Write("monitor", "#!/bin/sh\necho ran >"+f.Path("trace")))
	scratch.Equal(t, "what is withheld", withheld(p), "key")
	scratch.Equal(t, "the monitor's trace", f.Read("trace"), scratch.Absent)
}

func TestManyPatchesShareTheirRunsOfGit(t *testing.T) {
	f := newFixture(t, "git init -q; echo out >.gitignore")
	var patches []Patch
	for _, dir := range strings.Fields("a b c d e f") {
		patches = append(patches, f.change("mkdir "+dir+"; touch "+dir+"/out "+dir+"/source"))
	}
	f.Write("bin/git", "#!/bin/sh\necho run >>~/runs\nexec "+strings.TrimSpace(f.Sh("command -v git"))+` "$@"`)
	t.Setenv("PATH", f.Path("bin"))
	last := Ignored(patches...)[5]
	scratch.Equal(t, "whether f/out alone is ignored", len(last) == 1 && last["f/out"], true)
	scratch.Equal(t, "the runs", f.Read("runs"), "run\nrun\n")
}
