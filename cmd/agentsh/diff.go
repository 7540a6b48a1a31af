package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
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
	When  string   `arg:"" optional:"" moment:"" help:"A step's id, start, or a time such as 20m, 2d, 14:05 or yesterday. By default, start."`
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
	dir, err := c.dir()
	if err != nil {
		return err
	}
	index := patch.StartIndex(dir)
	s := startup.LoadAtStart()
	h := s.History()
	when, paths := c.When, c.Paths
	isMoment, err := h.MeansMoment(when, dir)
	if err != nil {
		return err
	}
	if when != "" && !isMoment {
		paths = append([]string{when}, paths...)
		when = ""
	}
	moment, err := h.At(when, dir, paths)
	if err != nil {
		return err
	}
	list := moment.Patch().With(index).Each()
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
		inHeader = line[0] == 'd' || inHeader && line[0] != '@'
		colour := map[byte]string{'+': green, '-': red, '@': cyan, '#': faint}[line[0]]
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
