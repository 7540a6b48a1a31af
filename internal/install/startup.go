package install

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

// File is a startup file of one shell.
type File struct {
	shells.File
	Shell shells.Shell
}

// maxStartupFile is far above any rc file, so that adding the blocks never takes one past it.
const maxStartupFile = 64 << 20

// StartupFiles lists every file that has or should have blocks. Agents ignore
// $SHELL, so every shell counts. A file with two names, such as a .bash_profile
// that links to .bashrc, is listed under the first that is in use.
func (p *Planner) StartupFiles() (list []File) {
	for _, shell := range shells.All() {
		for _, file := range shell.StartupFiles(p.Dirs) {
			at := slices.IndexFunc(list, func(earlier File) bool { return earlier.Path == file.Path || files.Same(earlier.Path, file.Path) })
			if at < 0 {
				list = append(list, File{file, shell})
			} else if list[at].Unused {
				list[at] = File{file, shell}
			}
		}
	}
	return list
}

// Line is a line of a startup file, without its indentation.
type Line struct {
	Path   string
	Number int
	Text   string
}

// Lines yields the lines of a startup file but for comments, and those of the files
// that it sources by a plain path or a glob. It runs nothing, and so misses the rest.
func Lines(path, home string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		const mostFiles = 50
		queue := []string{path}
		for i := 0; i < min(len(queue), mostFiles); i++ {
			text, _ := files.Read(queue[i])
			for n, line := range strings.Split(string(text), "\n") {
				if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
					continue
				}
				if !yield(Line{queue[i], n + 1, line}) {
					return
				}
				queue = append(queue, slices.DeleteFunc(sourced(line, home), func(path string) bool { return slices.Contains(queue, path) })...)
			}
		}
	}
}

// commandsOn reads one line of a startup file by itself, since a whole file may be fish's,
// or use what only zsh can read. So no variable is known but those for HOME.
func commandsOn(line, home string) []cmdline.Command {
	for _, keyword := range []string{"then ", "else ", "do ", "and ", "or "} {
		line = strings.TrimPrefix(line, keyword)
	}
	commands, _ := cmdline.Line{Text: line, Env: proc.EnvOf("HOME="+home, "ZDOTDIR="+home), Globs: true, IsFragment: true}.Commands()
	return commands
}

// sourced returns the files in HOME after `source` or `.`, or in the list of a loop that may source them.
func sourced(line, home string) (paths []string) {
	namesHome := strings.Contains(line, "~/") || strings.Contains(line, "HOME")
	if !namesHome || !strings.Contains(line, "source ") && !strings.Contains(line, ". ") && !strings.Contains(line, " in ") {
		return nil
	}
	for _, c := range commandsOn(line, home) {
		if path, isSourced := c.Sourced(); isSourced {
			paths = append(paths, path)
		} else if c.Argv[0] == "for" {
			paths = append(paths, c.Args()...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !files.Within(path, home) })
}

// Dropped returns the names in a startup file that an agent will lose, as far as
// reading it tells. `doctor` asks the shell, and so finds those of plugins too.
func Dropped(path, home string, drop []string) (names []string) {
	function := regexp.MustCompile(`^(?:function +([\w.-]+)|([\w.-]+) *\(\))(.*)`)
	lines := slices.Collect(Lines(path, home))
	for i, line := range lines {
		for name, text := range aliasesOn(line.Text, home) {
			if slices.Contains(drop, name) && profile.Drops(name, text, false) {
				names = append(names, name)
			}
		}
		if m := function.FindStringSubmatch(line.Text); m != nil {
			if name := m[1] + m[2]; slices.Contains(drop, name) && profile.Drops(name, bodyOf(m[3], lines[i+1:]), true) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func aliasesOn(line, home string) map[string]string {
	aliases := map[string]string{}
	for _, c := range commandsOn(line, home) {
		if c.Argv[0] != "alias" && c.Argv[0] != "abbr" {
			continue
		}
		words := cmdline.Syntax{InOrder: true}.Parse(c.Args()).Operands
		if len(words) > 1 && !strings.Contains(words[0], "=") {
			words = []string{words[0] + "=" + strings.Join(words[1:], " ")} // fish's form
		}
		for _, word := range words {
			if name, text, defines := strings.Cut(word, "="); defines {
				aliases[name] = text
			}
		}
	}
	return aliases
}

// bodyOf returns a function's text, from the rest of its first line up to the line that closes it.
func bodyOf(text string, following []Line) string {
	for _, next := range following {
		if strings.HasSuffix(text, "}") || strings.HasSuffix(text, "end") {
			break
		}
		text += "\n" + next.Text
	}
	return text
}

// IsSetUp reports whether any startup file has a block.
func (p *Planner) IsSetUp() bool {
	return slices.ContainsFunc(p.StartupFiles(), func(file File) bool {
		text, _ := files.ReadUpTo(file.Path, maxStartupFile)
		return strings.Contains(string(text), opener(top)) || strings.Contains(string(text), opener(end))
	})
}

// Mentions reports whether a shell's startup files load agentsh in some other way, as by its line or its plugin.
func (p *Planner) Mentions(shell shells.Shell) bool {
	for _, file := range shell.StartupFiles(p.Dirs) {
		for line := range Lines(file.Path, p.Dirs.Home) {
			if strings.Contains(line.Text, "agentsh") {
				return true
			}
		}
	}
	return false
}

// Hazards reads the files that a shell is about to run. It goes by words alone, and not by
// their place in a command: a false alarm costs a little time, and a miss the agent's shell.
func Hazards(shell shells.Shell, dirs places.Dirs) (h profile.Hazards) {
	var paths []string
	h.Folder, paths = shell.Reads(dirs)
	for _, path := range paths {
		for line := range Lines(path, dirs.Home) {
			words := strings.FieldsFunc(line.Text, func(r rune) bool { return strings.ContainsRune(" \t;(", r) })
			for i, word := range words {
				// `exec 3>file` only redirects.
				h.Exec = h.Exec || word == "exec" && i+1 < len(words) && !strings.ContainsAny(words[i+1], "<>")
				h.Asks = h.Asks || slices.Contains([]string{"read", "tmux", "zellij", "screen"}, word)
				h.Updates = h.Updates || strings.Contains(word, ":omz:update")
			}
		}
	}
	return h
}
