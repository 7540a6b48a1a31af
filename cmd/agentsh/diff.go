package main

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
)

// inFolder is the flag of the commands that work on a project.
type inFolder struct {
	Folder string `short:"C" placeholder:"DIR" help:"Go by this folder, which may be gone, and not by the working one."`
}

func (f inFolder) dir() (string, error) {
	if f.Folder == "" {
		return places.WorkingDir(), nil
	}
	dir, err := filepath.Abs(f.Folder)
	return places.RealAsFarAsItExists(dir), err
}

// patchFlags choose how changes are printed.
type patchFlags struct {
	Stat bool `xor:"form" help:"Print a line for each file, and no text."`
	JSON bool `xor:"form" help:"Print the changes as JSON."`
}

type diffCmd struct {
	When  string   `arg:"" optional:"" moment:"" help:"A step's id, start, or a time such as 20m or 14:05. By default, start."`
	Paths []string `arg:"" optional:"" paths:"" help:"Show only these. An ignored file's text is shown only if it is named here."`
	patchFlags
	inFolder
}

func (*diffCmd) Help() string {
	return `It prints a patch that "git apply -R" takes. Your own edits from before that moment are not in it.

Examples:

    agentsh diff
    agentsh diff 20m src --stat`
}

func (c *diffCmd) Run() error {
	s := startup.LoadAtStart()
	t := s.Timeline()
	dir, err := c.dir()
	if err != nil {
		return err
	}
	if c.When != "" && !t.IsMoment(c.When) {
		c.When, c.Paths = "", append([]string{c.When}, c.Paths...)
	}
	moment, err := t.At(cmp.Or(c.When, "start"), dir)
	if err != nil {
		return err
	}
	scope, err := t.ScopeAt(moment, dir, c.Paths)
	if err != nil {
		return err
	}
	list := t.Since(moment, scope).Each()
	if c.JSON {
		return printJSON(map[string]any{"step": moment.Step.ID, "changes": changesAsJSON(list)})
	}
	out := newScreen(s)
	c.print(out, list)
	return out.show()
}

type fileChange struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Note    string `json:"note,omitempty"`
}

func changesAsJSON(list []history.FileChange) []fileChange {
	changes := []fileChange{}
	for _, f := range list {
		changes = append(changes, fileChange{f.Path, history.Letter(f.Change), f.Added, f.Removed, f.Note})
	}
	return changes
}

func (f patchFlags) print(out *screen, list []history.FileChange) {
	if f.Stat {
		printStat(out, list)
		return
	}
	if !out.isTerminal {
		history.WritePatch(out, list)
		return
	}
	var patch bytes.Buffer
	history.WritePatch(&patch, list)
	inHeader := false
	for line := range strings.Lines(patch.String()) {
		inHeader = line[0] == 'd' || inHeader && line[0] != '@'
		colour := map[byte]string{'+': green, '-': red, '@': cyan, '#': faint}[line[0]]
		if inHeader {
			colour = bold
		}
		out.WriteString(out.paint(colour, harmless(strings.TrimSuffix(line, "\n"))) + "\n")
	}
}

func printStat(out *screen, list []history.FileChange) {
	width, added, removed := 0, 0, 0
	for _, f := range list {
		width = max(width, min(utf8.RuneCountInString(pathOf(f.Change)), 50))
	}
	for _, f := range list {
		letter, size := history.Letter(f.Change), out.paint(faint, f.Note)
		if f.Note == "" {
			size = out.paint(green, fmt.Sprint("+", f.Added)) + " " + out.paint(red, fmt.Sprint("-", f.Removed))
		}
		out.linef("%s %-*s  %s", out.paint(colourOfLetter[letter], letter), width, pathOf(f.Change), size)
		added, removed = added+f.Added, removed+f.Removed
	}
	if len(list) > 0 {
		out.linef("%s changed, %s added, %d removed", count(len(list), "file"), count(added, "line"), removed)
	}
}
