//go:build unix

package guard

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// lossHelpers may be called by a row. `hosted` clones again from an address that looks like the
// network's, through a stand-in for ssh. `diverge` makes main conflict with the branch side in a, but not in long.
const lossHelpers = `
save() { echo "$1" >a; git commit -qam "$1"; }
mate() { git -c user.email=mate@example.invalid "$@"; }
hosted() {
	cd ..; rm -rf work
	git clone -c ssh.variant=simple -c core.sshCommand='sh -c "cd; eval \$2" ssh' me@example.invalid:origin work; cd work
}
diverge() {
	git switch -c side origin/topic; save side; git switch main
	sed s/five/5/ long >l; mv l long; save ours
}
`

// lossScene is a fresh clone. Its remote has two commits on main, a tag, and a teammate's branch from the first commit.
const lossScene = lossHelpers + `
git init -q seed; cd seed; mkdir lib; echo 1 >a; echo b >b; echo c >lib/c; echo '*.log' >.gitignore
printf '%s\n' one two three four five >long; git add .; git commit -qm first; mate tag -a v1 -m release
git switch -qc topic; printf '%s\n' 1st two three four five >long; mate commit -qam long
echo theirs >t; printf '\0a' >binary; git add .; mate commit -qm theirs
git switch -q main; save 2; cd ..; git clone -q --bare seed origin; rm -rf seed
git clone -q origin work; git -C work remote set-url origin ../origin`

// inState copies the scene, runs lines in its clone, and returns the folder in which they end.
func inState(t *testing.T, scene *scratch.Home, lines string) (h *scratch.Home, dir string) {
	h = scratch.New(t, "cp -R '"+scene.Dir+"'/. .")
	h.Sh(lossHelpers + "cd work; git update-index -q --refresh; " + lines + "; pwd -P >~/.folder")
	return h, strings.TrimSpace(h.Read(".folder"))
}

func TestOnlyARealLossIsRefused(t *testing.T) {
	t.Parallel()
	scene := scratch.New(t, lossScene)
	table, err := os.ReadFile("testdata/losses.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range strings.Split(string(table), "\n") {
		if row == "" || row[0] == '#' {
			continue
		}
		t.Run(fmt.Sprintf("line %d", i+1), func(t *testing.T) {
			verdict, rest, _ := strings.Cut(row, " ")
			state, command, _ := strings.Cut(rest, " => ")
			h, dir := inState(t, scene, state)
			g := guardOf(h)
			got := "allow"
			if g.check(dir, expand(t, g, dir, command)) != nil {
				got = "refuse"
			}
			scratch.Equal(t, row, got, verdict)
		})
	}
}

func TestJudgingByContentRunsNothingThatTheRepositoryNames(t *testing.T) {
	const traps = `echo '* filter=trap diff=trap' >.git/info/attributes; touch -t 200001010000 a b
for key in filter.trap.clean diff.trap.textconv diff.trap.command diff.external core.fsmonitor \
	remote.origin.uploadpack; do
	git config $key "$HOME/trap"
done`
	scene := scratch.New(t, lossScene)
	scene.Write("trap", "#!/bin/sh\necho ran >>~/trapped\n")
	h, dir := inState(t, scene, "git switch topic; git rebase main; git push -f; git commit --amend -m again; "+traps)
	for _, line := range []string{"rm -rf .git", "rm -rf ../work", "git push -f"} {
		scratch.Equal(t, "the refusal of "+line, guardOf(h).check(dir, strings.Fields(line)), nil)
		scratch.Equal(t, "what ran for "+line, h.Read("trapped"), scratch.Absent)
	}
}

func TestJudgingAConflictRunsNoMergeDriverAndLeavesNothingBehind(t *testing.T) {
	h, dir := inState(t, scratch.New(t, lossScene), `diverge; git merge side || mkdir ~/temporary
echo '* merge=trap' >.git/info/attributes; git config merge.trap.driver 'echo ran >~/trapped'`)
	t.Setenv("TMPDIR", h.Path("temporary"))
	const list = "find temporary work/.git -type f -o -name 'agentsh-*' | sort >"
	h.Sh(list + "before")
	scratch.Equal(t, "the refusal", guardOf(h).check(dir, []string{"git", "reset", "--hard"}), nil)
	h.Sh(list + "after")
	scratch.Equal(t, "what ran", h.Read("trapped"), scratch.Absent)
	scratch.Equal(t, "the files", h.Read("after"), h.Read("before"))
}

func TestJudgingByContentFetchesNothingIntoAPartialClone(t *testing.T) {
	h, dir := inState(t, scratch.New(t, lossScene), `git -C ../origin config uploadpack.allowFilter true
git clone --filter=blob:none "file://$HOME/origin" ../partial; cd ../partial; echo theirs >t; echo x >new
git config remote.origin.uploadpack 'echo ran >~/fetched; git-upload-pack'`)
	for _, line := range []string{"git clean -f", "rm -rf ../partial"} {
		scratch.Equal(t, "whether `"+line+"` is refused", guardOf(h).check(dir, strings.Fields(line)) != nil, true)
		scratch.Equal(t, "what was fetched for "+line, h.Read("fetched"), scratch.Absent)
	}
}

func TestARefusalGivesATrueReason(t *testing.T) {
	scene := scratch.New(t, lossScene)
	for _, row := range []struct{ state, command, loss string }{
		{"git tag -f v1", "git push -f origin v1", "it would replace the remote's tag v1, and destroy its message"},
		{
			"save x; git tag l; git push origin l; git tag -f l HEAD~", "git push -f origin l",
			"it would replace the remote's tag l, whose commit no branch there is known to have",
		},
	} {
		h, dir := inState(t, scene, row.state)
		refusal := guardOf(h).check(dir, strings.Fields(row.command))
		if refusal == nil {
			t.Fatalf("after %s, %s is allowed", row.state, row.command)
		}
		scratch.Equal(t, "the reason after "+row.state, refusal.Loss, row.loss)
	}
}

func TestARefusalNamesOnlyWhatIsLost(t *testing.T) {
	h, dir := inState(t, scratch.New(t, lossScene), "git checkout HEAD~ -- .; echo x >b")
	refusal := guardOf(h).check(dir, []string{"git", "reset", "--hard"})
	scratch.Equal(t, "the files", h.Names(refusal.Paths), "work/b")
}
