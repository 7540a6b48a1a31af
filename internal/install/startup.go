package install

import (
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/profile"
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

// sourced returns the files after `source` or `.`, or after the `in` of a loop that may source them.
func sourced(line, home string) (paths []string) {
	words := strings.Fields(line)
	for i := 1; i < len(words); i++ {
		if !slices.Contains([]string{"source", ".", `\.`, "in"}, words[i-1]) {
			continue
		}
		word := strings.TrimRight(strings.ReplaceAll(words[i], `"`, ""), ";")
		for _, spelling := range []string{"~", "$HOME", "${HOME}", "${ZDOTDIR:-$HOME}"} {
			if rest, found := strings.CutPrefix(word, spelling+string(os.PathSeparator)); found {
				matches, _ := filepath.Glob(filepath.Join(home, rest))
				paths = append(paths, matches...)
			}
		}
	}
	return paths
}

// Dropped returns the names in a startup file that an agent will lose, as far as
// reading it tells. `doctor` asks the shell, and so finds those of plugins too.
func Dropped(path, home string, drop []string) (names []string) {
	alias := regexp.MustCompile(`(?:^|[;&|{] *|then )(?:alias|abbr) +(?:-\S+ +)*(.*)`)
	function := regexp.MustCompile(`^(?:function +([\w.-]+)|([\w.-]+) *\(\))(.*)`)
	lines := slices.Collect(Lines(path, home))
	for i, line := range lines {
		defined := map[string]string{}
		if m := alias.FindStringSubmatch(line.Text); m != nil {
			name, text, _ := strings.Cut(m[1], " ")
			defined[name] = text
			for _, pair := range regexp.MustCompile(`(?:^| )([\w.-]+)=('[^']*'|"[^"]*"|\S*)`).FindAllStringSubmatch(m[1], -1) {
				defined[pair[1]] = pair[2]
			}
		} else if m := function.FindStringSubmatch(line.Text); m != nil {
			text := m[3]
			for _, next := range lines[i+1:] {
				if strings.HasSuffix(text, "}") || strings.HasSuffix(text, "end") {
					break
				}
				text += "\n" + next.Text
			}
			defined[m[1]+m[2]] = text
		}
		for name, text := range defined {
			if slices.Contains(drop, name) && (name != "rm" || profile.DropsRm(text)) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Hazards reads the files that a shell is about to run.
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
