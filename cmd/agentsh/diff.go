package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/columns"
)

// inFolder is the flag of the commands that work on a project.
type inFolder struct {
	Folder string `short:"C" placeholder:"DIR" help:"Go by this folder, which may be gone, and not by the working one."`
}

func (f inFolder) dir() (string, error) {
	if f.Folder == "" {
		return files.AsSpelled(places.WorkingDir()), nil
	}
	dir, err := filepath.Abs(f.Folder)
	return files.AsSpelled(places.RealAsFarAsItExists(dir)), err
}

// patchFlags choose how changes are printed.
type patchFlags struct {
	Stat bool `xor:"form" help:"Print a line for each file, and no text."`
	JSON bool `xor:"form" help:"Print the changes as JSON."`
}

type diffCmd struct {
	When  string   `arg:"" optional:"" moment:"" help:"A step's or a session's id, start, or a time such as 20m, 2d, 14:05 or yesterday. By default, start."`
	Paths []string `arg:"" optional:"" paths:"" help:"A later moment in place of now, and paths to show alone. An ignored file's text is shown only if it is named here."`
	All   bool     `help:"Show what you and others have changed too."`
	patchFlags
	inFolder
}

func (*diffCmd) Help() string {
	return `It prints what a rewind would take back, as a patch that "git apply -R" takes.

Examples:

    agentsh diff
    agentsh diff 20m src --stat
    agentsh diff 9b07 c41e`
}

func (c *diffCmd) Run() error {
	dir, err := c.dir()
	if err != nil {
		return err
	}
	index := patch.StartIndex(dir)
	s := startup.LoadAtStart()
	h := s.History()
	moments, paths, err := c.words(h, dir)
	if err != nil {
		return err
	}
	list, rest, err := watchedAmong(h, moments, dir, paths)
	if err != nil {
		return err
	}
	moment, err := h.Range(moments[0], moments[1], dir, rest, c.All)
	if err != nil {
		return err
	}
	others := 0
	if len(rest) > 0 || len(paths) == 0 {
		var changes patch.Patch
		changes, others = moment.Patch()
		list = append(list, changes.With(index).Each()...)
	}
	if others > 0 && !c.JSON {
		const text = "agentsh: what no agent changed is left out, in %s; --all shows that too\n"
		fmt.Fprintf(os.Stderr, text, count(others, "path"))
	}
	if c.JSON {
		return printJSON(map[string]any{"step": moment.Step.ID, "changes": changesAsJSON(list)})
	}
	out := newScreen(s)
	c.print(out, list)
	return out.show()
}

// watchedAmong returns the changes of those paths that are watched files outside the project, and the other paths.
func watchedAmong(h *history.History, moments []string, dir string, paths []string) (
	[]patch.FileChange, []string, error,
) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	moment, err := h.Range(moments[0], moments[1], dir, nil, true)
	if err != nil {
		return nil, nil, err
	}
	h.Look()
	from, to := moment.Times()
	list, rest := h.WatchedSince(from, to, dir, paths)
	return list, rest, nil
}

// words returns two moments, which are empty if they are not given, and then the paths.
func (c *diffCmd) words(h *history.History, dir string) (moments, words []string, err error) {
	words = slices.DeleteFunc(append([]string{c.When}, c.Paths...), func(word string) bool { return word == "" })
	for len(words) > 0 && len(moments) < 2 {
		isMoment, err := h.MeansMoment(words[0], dir)
		if err != nil {
			return nil, nil, err
		}
		if !isMoment || (len(moments) == 1 && files.Exists(filepath.Join(dir, words[0]))) {
			break
		}
		moments, words = append(moments, words[0]), words[1:]
	}
	return append(moments, "", ""), words, nil
}

var colourOfMark = map[byte]string{'+': green, '-': red, '@': cyan, '#': faint}

type fileChange struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Note    string `json:"note,omitempty"`
}

func changesAsJSON(list []patch.FileChange) []fileChange {
	changes := []fileChange{}
	for _, f := range list {
		changes = append(changes, fileChange{f.Path, patch.Letter(f.Change), f.Added, f.Removed, f.Note})
	}
	return changes
}

func (f patchFlags) print(out *screen, list []patch.FileChange) {
	if f.Stat {
		printStat(out, list)
		return
	}
	if !out.isTerminal {
		patch.Write(out, list)
		return
	}
	var text bytes.Buffer
	patch.Write(&text, list)
	inHeader := false
	for line := range strings.Lines(text.String()) {
		headerGoesOn := inHeader && line[0] != '@'
		inHeader = line[0] == 'd' || headerGoesOn
		colour := colourOfMark[line[0]]
		if inHeader {
			colour = bold
		}
		out.WriteString(out.paint(colour, harmless(strings.TrimSuffix(line, "\n"))) + "\n")
	}
}

func printStat(out *screen, list []patch.FileChange) {
	width, added, removed := 0, 0, 0
	for _, f := range list {
		width = max(width, min(columns.Width(pathOf(f.Change)), 50))
	}
	for _, f := range list {
		letter, size := patch.Letter(f.Change), out.paint(faint, f.Note)
		if f.Note == "" {
			size = out.paint(green, fmt.Sprint("+", f.Added)) + " " + out.paint(red, fmt.Sprint("-", f.Removed))
		}
		out.linef("%s %s  %s", out.paint(colourOfLetter[letter], letter), columns.Pad(pathOf(f.Change), width), size)
		added += f.Added
		removed += f.Removed
	}
	if len(list) > 0 {
		out.linef("%s changed, %s added, %d removed", count(len(list), "file"), count(added, "line"), removed)
	}
}
