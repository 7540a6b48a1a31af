//go:build unix

package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func forEachTransport(t *testing.T, name, cloneOptions string, test func(f *fixture)) {
	for _, transport := range transports {
		// git ignores these options for a plain path.
		if transport != "path" || !strings.Contains(cloneOptions, "--depth") && !strings.Contains(cloneOptions, "--filter") {
			t.Run(name+" over "+transport, func(t *testing.T) { test(newFixture(t, transport, cloneOptions)) })
		}
	}
}

func TestUpdates(t *testing.T) {
	for name, c := range map[string]struct{ options, local string }{
		"a plain clone":               {},
		"core.autocrlf":               {"-c core.autocrlf=true", `git ls-files --eol | grep -q w/crlf; git config core.autocrlf input; rm .gitignore; git checkout -q .gitignore; git config core.autocrlf true`},
		"core.filemode=false":         {"-c core.filemode=false", "chmod +x version"},
		"info/exclude and global":     {"", "echo a >.git/info/exclude; echo b >../ignore; git config --global core.excludesFile ~/ignore; touch a b"},
		"feature.manyFiles":           {"-c feature.manyFiles=true", "git update-index --index-version 4 --untracked-cache"},
		"index.skipHash":              {"", `n=$(($(wc -c <.git/index) - 20)); dd if=/dev/zero of=.git/index bs=1 seek=$n count=20 conv=notrunc 2>/dev/null`},
		"packed refs":                 {"", "git gc -q"},
		"an upstream of another name": {"", "git branch -m mine"},
		"url.insteadOf":               {"", `git config --global "url.$(git remote get-url origin).insteadOf" alias:repo; git remote set-url origin alias:repo`},
		"an empty folder in the way":  {"", "mkdir -p new/deep/file/empty"},
	} {
		forEachTransport(t, name, c.options, func(f *fixture) {
			f.sh("cd clone\n" + c.local)
			f.publish(everyKindOfChange)
			f.requireUpdate()
			if result, err := f.update(); err != nil || len(result.Subjects) > 0 {
				f.t.Errorf("a second run gives %+v, %v", result, err)
			}
		})
	}
}

func TestTheBranchsOwnUpstreamIsFollowed(t *testing.T) {
	forEachTransport(t, "side", "--branch side", func(f *fixture) {
		f.sh("cd upstream; git checkout -q side")
		f.publish("echo side >same")
		f.sh("cd upstream; git checkout -q main")
		result, err := f.update()
		if err != nil || !slices.Equal(result.Subjects, []string{"version 1"}) || f.sh("cat clone/same") != "side" {
			f.t.Errorf("got %+v, %v", result, err)
		}
		if undone := f.sh("cd clone; git rev-parse --short=7 '@{1}'"); undone != result.Old {
			f.t.Errorf("the reflog leads to %s, not %s", undone, result.Old)
		}
	})
}

func TestAShallowCloneUpdatesAcrossAMerge(t *testing.T) {
	forEachTransport(t, "depth 1", "--depth 1", func(f *fixture) {
		f.publish("")
		f.requireUpdate()
		f.publish("git checkout -q side; echo old >old; git add old; git commit -qm old; git checkout -q main; git merge -q --no-edit side")
		f.requireUpdate()
		f.publish("")
		f.requireUpdate()
	})
}

func TestALinkedWorkTree(t *testing.T) {
	f := newFixture(t, "path", "")
	f.sh("cd clone; git worktree add -q --track -b linked ../linked origin/main; mv bin untracked ../linked; mv dir/ignored.log ../linked/dir")
	f.root = f.dir + "/linked"
	f.publish(everyKindOfChange)
	f.requireUpdate()
}

func TestLocalCommitsAloneAreUpToDate(t *testing.T) {
	f := newFixture(t, "path", "")
	f.sh("cd clone; git commit -q --allow-empty -m mine")
	if result, err := f.update(); err != nil || len(result.Subjects) > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	const plant = `blob=$(git rev-parse HEAD:same); sub=$(printf '100644 blob %s\tconfig\n' $blob | git mktree)
		plant() { git update-ref HEAD $(git commit-tree -p HEAD -m unsafe $( (git ls-tree HEAD; printf "$1\n") | git mktree)); }
		`
	for name, c := range map[string]struct {
		options, local, upstream string
		want                     []string
	}{
		"a modified file":       {"", "echo mine >same; rm dir/file", "", []string{"local changes", "\n  dir/file\n  same", "stash"}},
		"a staged change":       {"", "echo mine >added; git add added", "", []string{"local changes", "added"}},
		"a change only staged":  {"", "echo mine >same; git add same; echo same >same", "", []string{"local changes", "same"}},
		"a folder made a link":  {"", "mv gone ../elsewhere; ln -s ../elsewhere gone", "", []string{"local changes", "gone/file"}},
		"an untracked file":     {"", "", "echo theirs >untracked; git add .; git commit -qm x", []string{"untracked is in the way", "move it away"}},
		"an ignored file":       {"", "", "echo theirs >dir/ignored.log; git add -f .; git commit -qm x", []string{"ignored.log is in the way"}},
		"a file for a folder":   {"", "echo mine >new", "", []string{"new is in the way"}},
		"a link for a folder":   {"", "ln -s .. new", "", []string{"new is in the way"}},
		"a folder for a file":   {"", "echo mine >gone/own.log", "", []string{"gone/own.log is in the way"}},
		"a read-only folder":    {"", "chmod a-w dir", "", []string{"dir cannot be written"}},
		"a partial clone":       {"--filter=blob:none", "", "", []string{"partial clone", "git pull"}},
		"a sparse checkout":     {"", "git sparse-checkout set dir scripts", "", []string{"sparse", "git pull"}},
		"a detached HEAD":       {"", "git checkout -q --detach", "", []string{"detached HEAD", "git switch"}},
		"no upstream":           {"", "git branch --unset-upstream", "", []string{"no upstream", "--set-upstream-to"}},
		"a deleted upstream":    {"", "", "git branch -m other", []string{"does not have the upstream branch"}},
		"diverged history":      {"", "git commit -q --allow-empty -m mine", "", []string{"diverged", "git pull --rebase"}},
		"rewritten history":     {"", "", "git reset -q --hard HEAD~2; git commit -q --allow-empty -m anew", []string{"rewritten"}},
		"rewound history":       {"", "", "git reset -q --hard HEAD~2", []string{"rewritten"}},
		"a merge under way":     {"", "git rev-parse HEAD >.git/MERGE_HEAD", "", []string{"under way"}},
		"another git's lock":    {"", "touch .git/index.lock", "", []string{"index.lock exists"}},
		"a lock on the branch":  {"", "touch .git/refs/heads/main.lock", "", []string{"main.lock exists"}},
		"a failed build":        {"", "", "touch broken; git add .; git commit -qm x", []string{"does not build"}},
		"a binary that fails":   {"", "", "echo exit 1 >behaviour; git commit -qam x", []string{"builds but"}},
		"a tree with ..":        {"", "", plant + `plant "040000 tree $sub\t.."`, []string{"refused", ".."}},
		"a tree with .git":      {"", "", plant + `plant "040000 tree $sub\t.GiT"`, []string{"refused", ".GiT"}},
		"a path through a link": {"", "", plant + `plant "040000 tree $sub\tnew-link"`, []string{"refused", "new-link"}},
	} {
		forEachTransport(t, name, c.options, func(f *fixture) {
			f.t.Cleanup(func() { f.sh("chmod -R u+w .") })
			f.sh("cd clone\n" + c.local)
			f.publish(everyKindOfChange)
			f.sh("cd upstream\n" + c.upstream)
			_ = f.requireRefusal(c.want...)
		})
	}
}

func TestAnEditDuringTheBuildIsKept(t *testing.T) {
	f := newFixture(t, "path", "")
	f.publish(`echo 'echo mine >` + f.root + `/same' >>scripts/build.sh`)
	if _, err := f.update(); err == nil || !strings.Contains(err.Error(), "local changes") || f.sh("cat clone/same clone/version") != "mine\n1" {
		t.Errorf("got %v", err)
	}
}

func TestWithoutGo(t *testing.T) {
	f := newFixture(t, "http", "")
	f.publish("")
	f.sh(`mkdir tools; for tool in sh find sort cksum; do ln -s "$(command -v $tool)" tools; done`)
	t.Setenv("PATH", f.dir+"/tools")
	_ = f.requireRefusal("needs Go", "install Go")
}

func TestAnEnclosingRepositoryIsNeverUsed(t *testing.T) {
	f := newFixture(t, "path", "")
	f.publish("")
	before := f.state()
	if _, err := newUpdater(f.root + "/dir").Run(context.Background()); err == nil || f.state() != before {
		t.Errorf("got %v", err)
	}
}

func TestCheckChangesNothing(t *testing.T) {
	forEachTransport(t, "check", "", func(f *fixture) {
		f.publish("")
		f.publish("")
		before, u := f.state(), newUpdater(f.root)
		u.Check = true
		if result, err := u.Run(context.Background()); err != nil || !slices.Equal(result.Subjects, []string{"version 3", "version 2"}) || f.state() != before {
			f.t.Errorf("got %+v, %v", result, err)
		}
	})
}

func TestAPasswordNeverAppears(t *testing.T) {
	f := newFixture(t, "path", "")
	answering := func(status int) string {
		return f.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	}
	hangingUp := f.serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	for _, server := range []string{answering(401), answering(404), answering(500), answering(200), hangingUp} {
		for _, user := range []string{"me:hunter2", "hunter2", "me:hunter2%2Fx", "me:hunter2/x y"} {
			f.sh("cd clone; git config remote.origin.url '" + strings.Replace(server, "://", "://"+user+"@", 1) + "/repo'")
			if err := f.requireRefusal("cannot fetch"); err != nil && strings.Contains(err.Error(), "hunter2") {
				t.Error(err)
			}
		}
	}
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	f := newFixture(t, "path", "")
	f.sh("cd clone; git remote set-url origin " + f.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })))
	u := newUpdater(f.root)
	u.AnswerLimit = 100 * time.Millisecond
	if _, err := u.Run(context.Background()); err == nil || !strings.Contains(err.Error(), "did not answer within 100ms") {
		t.Errorf("got %v", err)
	}
}

func TestKilledAtEachStepTheNextRunFinishes(t *testing.T) {
	f := newFixture(t, "file", "")
	f.publish(everyKindOfChange)
	f.sh("mv clone pristine")
	for step := 1; ; step++ {
		f.sh("rm -rf clone; cp -RP pristine clone")
		if f.spawn(step).Run() == nil {
			if step < 20 {
				t.Errorf("there are only %d steps", step)
			}
			return
		}
		if binary := f.sh("cd clone; git fsck --no-dangling --no-progress; bin/agentsh"); binary != "1" && binary != "2" {
			t.Errorf("after step %d, the binary prints %q", step, binary)
		}
		// The second run dies too, now and then.
		if step%3 == 0 {
			_ = f.spawn(4).Run()
		}
		if _, err := f.update(); err != nil {
			t.Fatalf("after step %d: %v", step, err)
		}
		f.requireCurrent()
	}
}

func TestAnEditAfterAnInterruptionIsKept(t *testing.T) {
	f := newFixture(t, "path", "")
	f.publish(everyKindOfChange)
	for step := 1; f.sh("ls clone/.git/agentsh-update/journal 2>/dev/null || true") == ""; step++ {
		_ = f.spawn(step).Run()
	}
	f.sh("echo mine >clone/dir/file")
	if _, err := f.update(); err == nil || !strings.Contains(err.Error(), "dir/file") || f.sh("cat clone/dir/file") != "mine" {
		t.Fatalf("got %v", err)
	}
	f.sh("cd clone; git checkout -q dir/file")
	f.requireUpdate()
}

func TestTwentyAtOnceGiveOneWinner(t *testing.T) {
	f := newFixture(t, "path", "")
	f.publish(everyKindOfChange)
	var all []*exec.Cmd
	for range 20 {
		all = append(all, f.spawn(0))
		if err := all[len(all)-1].Start(); err != nil {
			t.Fatal(err)
		}
	}
	exits := map[int]int{}
	for _, cmd := range all {
		_ = cmd.Wait()
		exits[cmd.ProcessState.ExitCode()]++
	}
	// The others find it busy, or up to date.
	if exits[0] != 1 || exits[3]+exits[4] != 19 {
		t.Errorf("the exit codes are %v", exits)
	}
	f.requireCurrent()
	if _, err := os.Stat(f.root + "/new/deep/file"); err != nil {
		t.Error(err)
	}
}

func TestAFailureOverSSHNamesTheOtherWay(t *testing.T) {
	for address, want := range map[string]bool{"git@example.invalid:a/b.git": true, "ssh://example.invalid/b": true, "https://example.invalid/b": false} {
		if cure := cureFor(errors.New("no agent"), address); strings.Contains(cure, "`git pull` and then `./install.sh`") != want {
			t.Errorf("the cure for %s is %q", address, cure)
		}
	}
}
