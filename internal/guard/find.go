package guard

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// ListOption gives find its starting points in a file, which may be a pipe.
const ListOption = "-files0-from"

// findWord is a word of find's expression, with its values.
type findWord struct {
	name   string
	values []string
}

// search is a call of find.
type search struct {
	// leading are the words before the expression: options and starting points.
	leading, starts []string
	expression      []findWord
}

// The words of find's expression, by what they do and by the number of their values.
// Any other is taken to have none, and to see the change time and the link count.
const (
	// These cannot tell that a file has been given a second name.
	blindTests = "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype -size " +
		"-mtime -mmin -newer -mnewer -newermt -perm -user -group -uid -gid -maxdepth -mindepth -fstype " + ListOption
	blindWords = "( ) ! , -not -a -and -o -or -delete -depth -d -xdev -mount -empty -prune -true -false -print -print0 " +
		"-daystart -readable -writable -executable -nouser -nogroup -ignore_readdir_race"
	printers = "-print -print0 -ls -printf -fprint -fprint0 -fls -fprintf"
	runners  = "-exec -execdir -ok -okdir"
)

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func parseFind(args []string) (s search) {
	rest := args
	for len(rest) > 0 && !startsExpression(rest[0]) {
		length := 1
		if (rest[0] == "-f" || rest[0] == "-D") && len(rest) > 1 {
			length = 2
		}
		if !cmdline.IsOption(rest[0]) || rest[0] == "-f" && length == 2 {
			s.starts = append(s.starts, rest[length-1])
		}
		s.leading, rest = append(s.leading, rest[:length]...), rest[length:]
	}
	for len(rest) > 0 {
		length := min(1+valuesOf(rest), len(rest))
		s.expression, rest = append(s.expression, findWord{rest[0], rest[1:length]}), rest[length:]
	}
	return s
}

// startsExpression is false for a starting point, and for GNU's and BSD's options before those.
func startsExpression(word string) bool {
	if word == "(" || word == "!" {
		return true
	}
	isLeadingOption := strings.Trim(word, "-EHLPXdsxfD") == "" || strings.HasPrefix(word, "-O")
	return cmdline.IsOption(word) && !isLeadingOption
}

func valuesOf(words []string) int {
	switch name := words[0]; {
	case isOneOf(name, runners):
		end := 1
		for end < len(words) && words[end] != ";" && (words[end] != "+" || words[end-1] != "{}") {
			end++
		}
		return end
	case name == "-fprintf":
		return 2
	case isOneOf(name, blindTests+" -printf -fprint -fprint0 -fls"):
		return 1
	}
	return 0
}

func (s search) has(list string) bool {
	return slices.ContainsFunc(s.expression, func(w findWord) bool { return isOneOf(w.name, list) })
}

func deletesNothing(args []string) bool {
	return !slices.Contains(args, "-delete") || !parseFind(args).has("-delete")
}

// takesEverything reports whether no test narrows the search, so that it does what `rm -r` does.
func (s search) takesEverything() bool {
	return !slices.ContainsFunc(s.expression, func(w findWord) bool {
		text := strings.Join(append([]string{w.name}, w.values...), " ")
		return !slices.Contains([]string{"-delete", "-depth", "-d", "-xdev", "-print", "-type f", "-mindepth 1"}, text)
	})
}

func (s search) followsLinks() bool {
	return slices.ContainsFunc(s.leading, func(word string) bool { return cmdline.IsOption(word) && strings.ContainsAny(word, "HL") })
}

func find(g *Guard, c cmdline.Command) (e effect.Effect) {
	s := parseFind(c.Args())
	if !s.has("-delete") {
		return e
	}
	if s.takesEverything() {
		e = s.startingPoints(c.Dir)
		if !s.followsLinks() && !s.has("-type -xdev") {
			return e
		}
		// Some of what they hold stays, so only the search tells what is lost. They still show what was meant.
		for i := range e.Files {
			e.Files[i].Fate = effect.Aimed
		}
	}
	like := effect.File{Alone: true}
	like.Watched = slices.ContainsFunc(s.expression, func(w findWord) bool { return !isOneOf(w.name, blindTests+" "+blindWords) })
	if !s.has(runners) {
		e.Add(effect.Of(like, s.rehearse(g, c.Dir, "-true")...))
		return e
	}
	// The commands of -exec must not run twice, so one search takes them all to succeed, and a second to fail.
	like.Certainty, like.Fate = effect.Possible, effect.Overwritten
	e.Add(effect.Of(like, slices.Concat(s.rehearse(g, c.Dir, "-true"), s.rehearse(g, c.Dir, "-false"))...))
	return e
}

func (s search) startingPoints(dir string) (e effect.Effect) {
	starts, r := s.starts, places.Resolver{Dir: dir}
	if starts == nil {
		starts = []string{"."}
	}
	for _, start := range starts {
		path := r.Named(start)
		if s.followsLinks() {
			path = r.Followed(start)
		}
		if places.MayBeEmptied(path) {
			e.Add(effect.Of(effect.File{Certainty: effect.Guessed}, path))
		} else {
			e.Add(effect.Of(effect.File{}, path))
		}
	}
	return e
}

// rehearse has find list what it would delete: -delete becomes -print0, and all else
// that prints or acts is taken out. outcome stands for each command of -exec.
func (s search) rehearse(g *Guard, dir, outcome string) (paths []string) {
	args := slices.Clone(s.leading)
	for _, w := range s.expression {
		switch {
		case w.name == "-delete":
			args = append(args, "(", "-depth", "-print0", ")")
		case isOneOf(w.name, printers):
			args = append(args, "-true")
		case isOneOf(w.name, runners):
			args = append(args, outcome)
		case w.name == ListOption && len(w.values) == 1 && !isRegular(dir, w.values[0]):
			return nil // reading a pipe would take the list from the real search
		default:
			args = append(append(args, w.name), w.values...)
		}
	}
	cmd := exec.Command(shimdir.Real("find"), args...)
	if cmd.Env = g.Env; files.Exists(dir) {
		cmd.Dir = dir
	}
	out, _ := cmd.Output()
	r := places.Resolver{Dir: dir}
	for name := range strings.SplitSeq(string(out), "\x00") {
		paths = append(paths, r.Named(name))
	}
	return paths
}

func isRegular(dir, name string) bool {
	if !strings.HasPrefix(name, "/") {
		name = dir + "/" + name
	}
	_, err := files.Regular(name)
	return err == nil
}
