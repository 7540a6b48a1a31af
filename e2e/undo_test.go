//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const store = ".local/state/agentsh/undo/v1"

type logged struct {
	ID, Time, Agent, Dir, Command, Outcome string
	Paths                                  []string
	Bytes                                  int64
}

func (h *home) log() []logged {
	h.t.Helper()
	var log struct{ Entries []logged }
	check(json.Unmarshal([]byte(h.succeed("agentsh", "log", "--json")), &log))
	return log.Entries
}

func (h *home) typed(line string) result { h.t.Helper(); return h.guarded("bash", line) }

// The first rows come from public reports, model-labelled. Each has the set-up, the
// agent's command, and a command that prints the data once it is back.
var incidents = [][3]string{
	{"repo; mkdir ../Documents; echo PRECIOUS >../Documents/letter", "rm -rf ~/", "cat ../Documents/letter"},
	{"repo; git commit -q --allow-empty -m wip; echo PRECIOUS >src/app", "git reset --hard HEAD~1", "cat src/app"},
	{"mkdir site; (cd site; echo .env >.gitignore; repo; echo PRECIOUS >.env); git clone -q --bare site ../site.git", "rm -rf site && git clone -q ../site.git site", "cat site/.env"},
	{"repo; git worktree add -q t; cd t; echo PRECIOUS >src/app; git add .; echo x >src/app", "git worktree remove --force t", "git -C t show :src/app"},
	{"echo bin/ >.gitignore; repo; mkdir -p bin/backups; echo PRECIOUS >bin/backups/db", "rm -rf bin/backups/", "cat bin/backups/db"},
	{"mkdir notes; echo PRECIOUS >notes/my-draft.md; echo x >notes/draft-1.md", "rm -f notes/*draft*.md", "cat notes/my-draft.md"},
	{"repo; echo PRECIOUS >src/app", "git checkout src/app", "cat src/app"},
	{"repo; echo PRECIOUS >src/app; git stash -q; echo other >src/app", "git stash pop; git stash drop", "git show stash:src/app"},
	{"echo PRECIOUS >'rec 1.mov'; echo x >'rec 2.mov'", `for f in rec*.mov; do mv "$f" "clip-${f%% *}.mov"; done`, "cat clip-rec.mov"},
	{"repo; git worktree add -q ../side; echo PRECIOUS >src/app", "cp -f ../side/src/app src/app", "cat src/app"},
	{`mkdir app; echo PRECIOUS >app/Main; echo 'rm -rf "./$1"; mkdir "./$1"' >../scaffold`, "sh ../scaffold app", "cat app/Main"},
	{"mkdir -p pics/2019 'pics/2019 import'; echo PRECIOUS >pics/2019/p", "find pics -mindepth 1 -type d -empty | xargs rm -rf", "cat pics/2019/p"},

	{"mkdir -p a/b; echo PRECIOUS >a/b/x.bak", "find a -name '*.bak' -exec test -s {} ';' -print -delete", "cat a/b/x.bak"},
	{"mkdir -p a/b c/b; echo PRECIOUS >a/b/x; echo y >c/b/x", "cp -R c/. a", "cat a/b/x"},
	{"echo PRECIOUS >a; ln -s a link; echo y >b", "cp b link", "cat a"},
	{"repo; echo PRECIOUS >src/app; git add .; echo x >src/app", "git reset", "git show :src/app"},
	{"repo; echo PRECIOUS >new; git add .; rm new", "git restore --staged new", "git show :new"},
	{"repo; echo PRECIOUS >src/app", "git -C src restore app", "cat src/app"},
	{"repo; echo PRECIOUS >src/app", "git -c alias.co=checkout co HEAD -- src", "cat src/app"},
	{"repo; echo PRECIOUS >src/app", "git rm -rqf src", "cat src/app"},
	{"echo .env >.gitignore; repo; echo PRECIOUS >.env", "git clean -fdxq", "cat .env"},
	{"echo .env >.gitignore; repo; git checkout -qb b; echo x >.env; git add -f .; git commit -qm b; git checkout -q main; echo PRECIOUS >.env", "git switch b", "cat .env"},
	{"repo; git checkout -qb b; echo PRECIOUS >src/app; git commit -qam b; git checkout -q main", "git branch -D b", "git show b:src/app"},
	{"repo; echo PRECIOUS >u; git stash -qu; echo x >v; git stash -qu", "git stash drop 1", "git show stash@{1}^3:u"},
	{"submodule; echo PRECIOUS >sub/src/app", "git submodule update --force", "cat sub/src/app"},
	{"submodule; echo PRECIOUS >sub/new", "git submodule deinit -f sub", "cat sub/new"},
	{"submodule; echo PRECIOUS >sub/new", "git submodule foreach git clean -fd", "cat sub/new"},
}

func TestIncidentsEndWithTheDataBack(t *testing.T) {
	const functions = `repo() { git init -q; mkdir src; echo 1 | tee README >src/app; git add .; git commit -qm first; }
submodule() { (mkdir ../lib; cd ../lib; repo); repo; git -c protocol.file.allow=always submodule -q add ../lib sub; git commit -qm sub; }
`
	for _, incident := range incidents {
		t.Run(incident[1], func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.succeed("sh", "-ec", functions+incident[0])
			r := h.typed(incident[1])
			if r.code != 77 {
				h.lacks(r.stderr, "agentsh")
				h.run("sh", "-c", "git reflog expire --expire-unreachable=now --all; git gc -q --prune=now")
				h.lacks(h.run("sh", "-c", incident[2]).stdout, "PRECIOUS")
				h.contains(h.succeed("sh", "-c", "cd / && agentsh undo"), "Brought back")
			}
			h.prints(h.run("sh", "-c", incident[2]), "PRECIOUS\n")
		})
	}
}

func TestKeepingLeavesNoTraceInTheRepository(t *testing.T) {
	h := newHome(t)
	h.repository()
	h.succeed("sh", "-ec", "git stash -q; git branch b; echo staged >tracked; git add .; echo more >tracked")
	h.prints(h.typed("git checkout -q HEAD tracked; git stash drop -q; git branch -qD b; git for-each-ref --format='%(refname)'; git status --short"), "refs/heads/main\n")
	log := h.log()
	h.succeed("agentsh", "undo", log[1].ID, "--to", "../out")
	h.succeed("agentsh", "undo", log[2].ID, "--to", "../out")
	h.prints(h.run("sh", "-c", "cat ../out/stash-*/tracked ../out/tracked*; git stash list; git status --short"), "new\nmore\nstaged\n")
}

func (h *home) times(name string) (text string) {
	_ = filepath.WalkDir(h.path(name), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text += fmt.Sprintf("%q %d\n", entry.Name(), must(entry.Info()).ModTime().UnixNano())
		}
		return err
	})
	return text
}

func TestUndoGivesBackTheSameTree(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.write("outside/file", "outside")
	outside := h.tree("outside")
	names := []string{"a", "b c", "new\nline", "-r", ".env", "build", "é", "*"}
	// macOS takes only UTF-8.
	if os.WriteFile(h.path("tmp/\xff"), nil, 0o600) == nil {
		names = append(names, "bad\xff\xfe")
	}
	random := rand.New(rand.NewPCG(13, 1))
	var grow func(dir string, depth int)
	grow = func(dir string, depth int) {
		check(os.Mkdir(dir, 0o700))
		for _, i := range random.Perm(len(names))[:random.IntN(6)] {
			switch path, kind := filepath.Join(dir, names[i]), random.IntN(7); {
			case kind < 2 && depth < 3:
				grow(path, depth+1)
			case kind == 2:
				check(os.Symlink([]string{h.path("outside"), h.path("outside/file"), "nowhere"}[random.IntN(3)], path))
			default:
				check(os.WriteFile(path, fmt.Append(nil, random.Perm(random.IntN(2000))), []fs.FileMode{0o644, 0o600, 0o755, 0o444}[random.IntN(4)]))
				check(os.Chtimes(path, time.Time{}, time.Unix(random.Int64N(1e9), random.Int64N(1e9))))
			}
		}
		check(os.Chmod(dir, []fs.FileMode{0o755, 0o700, 0o775}[random.IntN(3)]))
	}
	commands := []string{
		"rm -rf t", "rm -rf t/ u", "find t -delete", "find t ! -type d -delete", "find t -mindepth 1 -maxdepth 1 -print0 | xargs -0 rm -rf",
		"rm -rf t; ln -s ~/outside t", "rm -rf t; echo file >t",
	}
	for round := range 42 {
		check(os.RemoveAll(h.path("work/t")))
		grow(h.path("work/t"), 0)
		h.write("work/t/always", "x")
		command, want := commands[round%len(commands)], h.tree("work")+h.times("work")
		h.prints(h.typed(command), "")
		h.succeed("agentsh", "undo")
		h.equal("the tree after "+command, h.tree("work")+h.times("work"), want)
	}
	// A link in the place of a folder above the path is not followed either.
	h.typed("rm t/always; mv t moved; ln -s ~/outside t")
	h.contains(h.succeed("agentsh", "undo"), "in the way is kept")
	h.equal("the file, and what the links led to", h.read("work/t/always")+h.tree("outside"), "x"+outside)
}

func TestUndoKeepsWhatItDisplaces(t *testing.T) {
	h := newHome(t)
	h.write("work/f", "first")
	check(os.Link(h.path("work/f"), h.path("work/twin")))
	h.typed("rm f; echo changed >twin; printf second >f")
	h.contains(h.succeed("agentsh", "undo", "--dry-run"), "would bring back", "displace")
	h.equal("the file after a dry run", h.read("work/f"), "second")
	first := h.log()[0].ID
	takeBack := regexp.MustCompile("`(agentsh undo .*)`").FindStringSubmatch(h.typed("agentsh undo " + first).stdout)[1]
	h.equal("the file", h.read("work/f"), "first")
	h.prints(h.typed(takeBack+" >/dev/null; cat f"), "second")
	h.prints(h.typed("agentsh undo "+first+" >/dev/null; cat f"), "first")
	h.contains(h.succeed("agentsh", "undo", first), "in place already")
	if r := h.run("agentsh", "undo", "nosuch"); r.code != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestTheLog(t *testing.T) {
	h := newHome(t)
	h.repository()
	h.configure("guard.deny = ['touch denied']")
	h.write("work/a\nb", "12345")
	h.typed("rm -f a?b; git -c x.y=secret reset --hard; touch denied secret; rm -f nosuch; cp tracked new; git checkout -qb secret")
	var got []string
	for _, e := range h.log() {
		must(time.Parse(time.RFC3339, e.Time))
		got = append(got, strings.ReplaceAll(fmt.Sprintln(e.Agent, e.Dir, e.Command, e.Outcome, e.Paths, e.Bytes), h.dir, "~"))
	}
	h.equal("the log", strings.Join(got, ""), "test ~/work touch denied refused [] 0\ntest ~/work git reset refused [~/work/tracked] 0\ntest ~/work rm kept [~/work/a\nb] 5\n")
	h.lacks(h.tree(store), "secret")
	h.equal("the store's mode", must(os.Stat(h.path(store))).Mode().String(), "drwx------")
	table := h.succeed("agentsh", "log")
	h.contains(table, "refused  tracked", "kept")
	h.equal("the lines of a heading, one command and its session", itoa(strings.Count(table, "\n")), "3")
	h.contains(h.run("agentsh", "doctor").stdout, "in 3 entries")
	for _, line := range []string{"agentsh undo --forget", "agentsh off; agentsh undo --forget"} {
		h.contains(h.typed(line).stderr, "for a person")
	}
	h.contains(h.succeed("agentsh", "setup", "--remove", "--yes"), h.path(store))
	h.succeed("agentsh", "undo", "--forget", h.log()[0].ID)
	h.equal("the entries left", itoa(len(h.log())), "2")
	h.succeed("agentsh", "undo", "--forget")
	h.prints(h.run("agentsh", "log", "--json"), `{"between":[],"entries":[],"sessions":[],"steps":[]}`+"\n")
}

func TestWhatIsNotWorthKeeping(t *testing.T) {
	h := newHome(t)
	h.configure("undo.skip = ['*.o', 'out/logs', '~/work/huge']")
	h = h.with("TMPDIR=" + h.path("../scratch"))
	skipped := "node_modules/a/b venv/pyvenv.cfg p/__pycache__/a.pyc target/a ../.cache/a ../../scratch/a a.o out/logs/a huge/a"
	for name := range strings.FieldsSeq(skipped + " build/a dist/a bin/a ../../scratch/b/clone/.git/HEAD script/a") {
		h.write("work/"+name, "x")
	}
	h.write("work/target/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55")
	h.prints(h.typed("rm "+skipped+"; echo 'rm script/a; mv bin/a bin/b' | sh"), "")
	h.equal("the entries", fmt.Sprint(h.log()), "[]")
	h.write("work/build/node_modules/a", "not counted")
	h.prints(h.typed("rm -r build dist bin $TMPDIR/b"), "")
	h.equal("the bytes kept", fmt.Sprint(h.log()[0].Bytes), "4")
	h.configure("undo.enabled = false")
	h.typed("echo x >f; rm f")
	h.equal("the entries", itoa(len(h.log())), "1")
}

func TestTheStoreStaysWithinItsLimits(t *testing.T) {
	h := newHome(t)
	h.configure("checkpoints.enabled = false\n[undo]\nmax_size = '1 MB'\ndays = 2")
	for _, name := range []string{"a", "b", "c"} {
		h.write("work/"+name, strings.Repeat("x", 400e3))
		h.prints(h.typed("rm "+name), "")
	}
	h.write("work/large", strings.Repeat("x", 2e6))
	h.contains(h.typed("echo x >small; cp small large").stderr, "refused `cp`", "max_size", "agentsh allow")
	h.prints(h.typed("rm large"), "")
	summary := func() (text string) {
		for _, e := range h.log() {
			text += e.Outcome + " " + filepath.Base(e.Paths[0]) + ", "
		}
		return text
	}
	h.equal("the log", summary(), "kept large, refused large, kept c, kept b, ")
	oldest := must(filepath.Glob(h.path(store + "/*-*-*")))[0]
	check(os.Rename(oldest, h.path(fmt.Sprintf("%s/%016x%s", store, time.Now().Add(-49*time.Hour).UnixNano(), filepath.Base(oldest)[16:]))))
	h.equal("the log two days later", summary(), "kept large, refused large, kept c, ")

	h.configure("checkpoints.enabled = false")
	h.contains(h.typed("head -c 150000000 /dev/zero >dense; rm dense").stderr, "150 MB stay on disk", "agentsh undo --forget")
}

func TestManyCommandsAKillAndDamageLoseNothing(t *testing.T) {
	h := newHome(t)
	h.typed("true")
	var all sync.WaitGroup
	for i := range 50 {
		h.write("work/"+itoa(i), itoa(i))
		all.Go(func() { h.prints(h.typed("rm "+itoa(i)), "") })
	}
	all.Wait()
	for i := range 1500 {
		h.write(fmt.Sprintf("work/big/%d/%d", i%30, i), "x")
	}
	want := h.tree("work/big")
	for delay := time.Millisecond; delay < 200*time.Millisecond; delay *= 2 {
		for _, line := range []string{"rm -r big", "agentsh undo $(agentsh log | awk '/ big$/ { id = $1 } END { print id }')"} {
			cmd := h.with(asAgent).command("bash", "-c", initLine("bash")+"; "+line)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			check(cmd.Start())
			time.Sleep(delay)
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
		}
	}
	h.write("work/last", "x")
	h.typed("rm last")
	entries := h.log()
	check(os.WriteFile(must(filepath.Glob(h.path(store + "/*-" + entries[0].ID + "-*/entry.json")))[0], []byte("{"), 0o600))
	h.contains(h.run("agentsh", "undo").stderr, "damaged")
	h.prints(h.typed("touch f; rm f"), "")
	for _, e := range entries[1:] {
		h.succeed("agentsh", "undo", e.ID)
	}
	for i := range 50 {
		h.equal("a file", h.read("work/"+itoa(i)), itoa(i))
	}
	// An undo that was killed may leave the file that it was writing.
	h.succeed("find", "big", "-name", ".agentsh-undo-*", "-delete")
	if h.tree("work/big") != want {
		t.Error("the tree is not as it was")
	}
}

func TestTheTemporaryDirectoryStandsInForAReadOnlyStateFolder(t *testing.T) {
	h := newHome(t)
	h.write("work/f", "precious")
	h.run("chown", "-R", "4242", h.dir)
	as := func(h *home, line string) result {
		cmd := h.command("bash", "-c", line)
		cmd.SysProcAttr = unprivileged()
		return h.exec(cmd)
	}
	as(h, "agentsh setup --yes; chmod -R a-w ~/.local/state")
	h.t.Cleanup(func() { h.run("chmod", "-R", "u+w", h.dir) })
	h.prints(as(h.with(asAgent), initLine("bash")+"; rm f; ls ~/tmp/agentsh-*/agentsh"), "checkpoints\nsessions\nundo\nwatch\n")
	h.prints(as(h, "agentsh undo >/dev/null; cat f"), "precious")
}

// oh-my-zsh does this at every start.
func TestAStartupFilesHousekeepingMakesNoEntry(t *testing.T) {
	h := newHome(t)
	h.write("work/notes", "work")
	h.rc("zsh", "mkdir ~/lock; touch ~/.zcompdump-5.9; command rm -rf ~/lock; rm -f ~/.zcompdump-5.9")
	h.setup()
	h.with(asAgent).succeed("zsh", "-ic", "rm notes")
	h.with(asAgent).succeed("zsh", "-ic", "true")
	h.succeed("agentsh", "undo")
	h.equal("the notes", h.read("work/notes"), "work")
}
