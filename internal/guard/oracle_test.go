//go:build unix

package guard

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// The real programs are the oracle here. A state is a few random steps, in which each @ becomes
// a text that stands nowhere else. Every text that a random command destroys must be in its effect.

// generator makes commands from a pattern, in which each {a|b} is one of its choices.
type generator struct{ *rand.Rand }

var (
	choices = regexp.MustCompile(`\{[^{}]+\}`)
	texts   = regexp.MustCompile(`precious\d+x`)
)

func (g generator) one(patterns ...string) string {
	text := patterns[g.IntN(len(patterns))]
	for choices.MatchString(text) {
		text = choices.ReplaceAllStringFunc(text, func(list string) string { return g.one(strings.Split(list[1:len(list)-1], "|")...) })
	}
	return text
}

const (
	fileScene = "mkdir -p work/d/s work/e/d/s work/e/s; cd work; for f in a b d/a d/s/b e/a e/d/a e/d/s/b e/s/b; do echo @$(echo $f | cksum | cut -c1-5)x >$f; done"
	anyName   = "{a|b|d|d/|d/.|e|e/|e/d|d/a|e/a|d/s|link|link/|link/a|twin|soft|new|*|d/*}"
)

var (
	fileStates = []string{
		"ln -s d link", "ln -s e link", "ln -s e/a soft", "ln a twin", "ln e/a twin", "echo @ >a~", "echo @ >e/a~", "echo @ >./-f", "rm -r e/d; echo @ >e/d",
		"rm e/a; ln -s ../b e/a", "rm d/a; ln -s ../b d/a", "rm -r e/s; ln -s ../d/s e/s", "echo @ >'d/x y'", "touch -t 200001010000 e/a b",
	}
	fileCommands = []string{
		"rm {|-f|-r|-rf|-d|-Rv|--rec|-rf --|--one-file-system -r} " + anyName + " {|-r|" + anyName + "}",
		"mv {|-f|-n|-n -f|-u|-b|-T|--backup=none|-S .old|-v|--strip-trailing-slashes} " + anyName + " {|" + anyName + "} " + anyName,
		"mv -t {d|e|link} " + anyName,
		"cp {|-f|-r|-R|-a|-rL|-rT|-ru|-rb|-P|-rlf|-sf|--remove-destination|-r --parents|--reflink=auto -r|-r --sparse always|-n -f} " + anyName + " " + anyName,
		"cp -r --target-directory={d|e|link} " + anyName,
		"find {|-L|-H} {.|d|link|link/|d e} {|-type f|-name a|! -name a|-mindepth 2|-links +1|-newer b|-type l|-name a -o -name b|-exec true \\;|-print} -delete",
	}
	gitStates = slices.Concat(states[:len(states)-1], []string{
		"git checkout -qb topic; echo @ >t; git add t; git commit -qm t; git checkout -q main", "echo @ >a; echo @ >d/e; git add d",
		"git diff main feature >../patch", "echo @ >u; git stash -qu", "echo new >>.git/info/exclude; echo @ >new", "echo @ >sub/u",
	})
	anyPath     = "{.|a|b|c|d|new|x.log|:/|'*'|d/e a}"
	gitCommands = []string{
		"git reset {--hard|--merge|--keep||--har} {|feature|HEAD|origin/feature}", "git reset -q {|feature} -- " + anyPath,
		"git checkout {|-f|-m|-B topic|-fB topic|--detach} {feature|main|HEAD}", "git checkout {|feature|HEAD|--ours|-m} -- " + anyPath,
		"git switch {|-f|--discard-changes|-m|-C topic} {feature|main}", "git restore {|-S|-SW|--source=feature|-s feature -SW} " + anyPath,
		"git clean {-f|-fd|-fdx|-fX|-ffdx|-fd -e new} {|" + anyPath + "}", "git rm {-f|-rf|-f --cached|-r} " + anyPath, "git mv -f {a|c} {b|new|d/u|x.log}",
		"git stash {|-u|-a|drop|clear|pop|push -k}", "git branch {-D topic|-f topic main|-M main topic}", "git {merge|rebase|cherry-pick} {feature|--abort}",
		"git read-tree --reset -u {HEAD|feature}", "git checkout-index -fa", "git apply {|--3way|--index} ../patch", "git pull -q origin feature",
		"git submodule {deinit -f sub|update --force}", "git worktree remove --force ../side", "git sparse-checkout set d", "git bisect start feature main",
		"git {nuke|wipe}", "git diff --output={a|new}", "git -C d {reset --hard|clean -fd|checkout .}",
	}
)

// everywhere lists the texts of the files, the index, the branches and the stashes. Of the reflogs only
// that of the present branch counts, where git itself keeps what a reset leaves behind.
const everywhere = `grep -rh --exclude-dir=.git --exclude-dir='*.git' precious .
for w in work side; do [ -e $w/.git ] && git -C $w grep -h --cached precious; done
cd work; [ -e .git ] && for c in $(git rev-list --all $(git stash list --format=%H) $(git rev-list -g main)); do git grep -h precious $c; done`

// textsIn returns a script that lists the texts of an effect.
func textsIn(e effect.Effect) (script string) {
	for _, f := range e.Files {
		if _, notLink := os.Readlink(f.Path); f.Fate.Loses() && notLink != nil && (!f.Alone || !places.IsFolder(f.Path)) {
			script += cmdline.Quote([]string{"grep", "-rh", "precious", f.Path}) + "\n"
		}
	}
	for _, root := range e.Unforeseen {
		script += cmdline.Quote([]string{"grep", "-rh", "--exclude-dir=.git", "precious", root}) + "\n"
	}
	for _, r := range e.Git {
		git, objects := cmdline.Quote([]string{"git", "--git-dir", string(r.Dir)}), slices.Clone(r.Objects)
		for _, ref := range r.Refs {
			script += fmt.Sprintf("%s grep -h precious $(%[1]s rev-list %s)\n", git, ref.Object)
		}
		for _, staged := range r.Staged {
			objects = append(objects, staged.Object)
		}
		for _, object := range objects {
			script += git + " show " + object + "\n"
		}
	}
	return script
}

func consultOracle(t *testing.T, scene string, states, commands []string, rounds int) {
	t.Parallel()
	// A longer search: AGENTSH_TEST_SEED=2 go test -run Vanishes ./internal/guard
	seed, _ := strconv.ParseUint(os.Getenv("AGENTSH_TEST_SEED"), 10, 64)
	random, base, harmful := generator{rand.New(rand.NewPCG(seed, 21))}, scratch.New(t, strings.ReplaceAll(scene, "@$", "precious$")), 0
	for round := range rounds {
		state := ""
		for range 1 + random.IntN(4) {
			state += random.one(states...) + "\n"
		}
		for n := 0; strings.Contains(state, "@"); n++ {
			state = strings.Replace(state, "@", fmt.Sprint("precious", n, "x"), 1)
		}
		line, h := random.one(commands[round%len(commands)]), scratch.New(t, "cp -R '"+base.Dir+"'/. .")
		_, _ = h.Try("cd work; " + state)
		g := guardOf(h)
		lost := g.Examine(cmdline.Command{Dir: h.Path("work"), Argv: expand(t, g, h.Path("work"), line)}).Effect()
		inEffect, _ := h.Try(textsIn(lost))
		before, _ := h.Try(everywhere)
		_, _ = h.Try("cd work; " + line)
		after, _ := h.Try(everywhere)
		vanished := slices.DeleteFunc(texts.FindAllString(before, -1), func(text string) bool { return strings.Contains(after, text) })
		for _, text := range vanished {
			if !strings.Contains(inEffect, text) {
				t.Errorf("after\n%s`%s` destroys %s, and its effect is %+v", state, line, text, lost)
			}
		}
		harmful += min(len(vanished), 1)
	}
	if harmful < rounds/10 {
		t.Errorf("only %d of %d commands destroyed anything", harmful, rounds)
	}
}

func TestAllThatVanishesFromFilesIsInTheEffect(t *testing.T) {
	consultOracle(t, fileScene, fileStates, fileCommands, 240)
}

func TestAllThatVanishesFromARepositoryIsInTheEffect(t *testing.T) {
	const aliases = "\ngit config alias.nuke 'reset --hard'; git config alias.wipe '!git checkout . && git clean -fd'"
	consultOracle(t, adviceScene+aliases, gitStates, gitCommands, 138)
}
