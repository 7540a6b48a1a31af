package guard

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/undo"
)

func deletesNothing(args []string) bool { return !slices.Contains(args, "-delete") }

// findDeletes refuses what `rm -r` would be refused, if no test narrows the search.
func findDeletes(c call) *Refusal {
	if deletesNothing(c.args) {
		return nil
	}
	args := slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return slices.Contains([]string{"-H", "-L", "-P", "-x"}, arg) })
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	expression := " " + strings.Join(args[end:], " ") + " "
	for _, everything := range []string{"-delete", "-depth", "-xdev", "-print", "-type f", "-mindepth 1"} {
		expression = strings.ReplaceAll(expression, " "+everything+" ", " ")
	}
	if expression != " " {
		if policy, _ := c.withProjects(c.dir); len(policy.Protect) == 0 || c.ForScript {
			return nil
		}
		return c.refuseFiles("find -delete", "delete", c.found())
	}
	starts, r := []string{c.dir}, resolver{dir: c.dir}
	if end > 0 {
		starts = nil
	}
	for _, start := range args[:end] {
		starts = append(starts, r.resolve(start, false))
	}
	return refuseLoss("find -delete", "delete", c.places(starts), slices.DeleteFunc(starts, func(path string) bool { return slices.Contains(emptiable, path) }))
}

func findLoses(c call) (loss undo.Loss) {
	for _, path := range c.found() {
		loss.Items = append(loss.Items, undo.Item{Path: path, Alone: true})
	}
	return loss
}

// found has find list what it would delete. The commands of -exec must not run twice,
// so one search takes them all to succeed, and a second to fail.
func (c call) found() (paths []string) {
	if deletesNothing(c.args) {
		return nil
	}
	r := resolver{dir: c.dir}
	for _, outcome := range []string{"-true", "-false"} {
		args, executes := withoutActions(c.args, outcome)
		search := exec.Command(RealProgram("find"), args...)
		search.Dir, search.Env = c.dir, c.Env
		out, _ := search.Output()
		for name := range strings.SplitSeq(string(out), "\x00") {
			if path := r.resolve(name, false); path != "" {
				paths = append(paths, path)
			}
		}
		if !executes {
			break
		}
	}
	return paths
}

// withoutActions turns -delete into -print0, and takes out all else that prints or acts.
func withoutActions(args []string, outcome string) (search []string, executes bool) {
	printing := map[string]int{"-print": 0, "-print0": 0, "-ls": 0, "-printf": 1, "-fprint": 1, "-fprint0": 1, "-fls": 1, "-fprintf": 2}
	for i := 0; i < len(args); i++ {
		switch values, prints := printing[args[i]]; {
		case i > 0 && strings.HasPrefix(args[i-1], "-") && (strings.HasSuffix(args[i-1], "name") || strings.HasSuffix(args[i-1], "path")):
			search = append(search, args[i]) // a pattern, whatever it looks like
		case prints:
			search, i = append(search, "-true"), i+values
		case args[i] == "-delete":
			search = append(search, "(", "-depth", "-print0", ")")
		case slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, args[i]):
			for i < len(args) && args[i] != ";" && (args[i] != "+" || args[i-1] != "{}") {
				i++
			}
			search, executes = append(search, outcome), true
		default:
			search = append(search, args[i])
		}
	}
	return search, executes
}
