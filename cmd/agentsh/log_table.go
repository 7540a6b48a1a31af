package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/columns"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// logTable prints the rows of a project, or of all for "".
type logTable struct {
	*screen
	*history.History
	project string
}

// cell is a part of a row's last column.
type cell struct{ colour, mark, text string }

func (t logTable) print(log history.Log) {
	if len(log.Lines)+log.ByScripts == 0 && !log.HasMore {
		t.linef("No agent has worked here lately. `agentsh log --all` shows every project.")
	}
	var rows [][]string
	for _, line := range log.Lines {
		rows = append(rows, t.columnsOf(line, log))
	}
	widths, used := t.widthsOf(rows)
	for i, line := range log.Lines {
		isFirstOfStretch := i == 0 || line.StartsStretch(log.Lines[i-1])
		if !line.Time.IsZero() && isFirstOfStretch {
			day := line.Time.Local().Format("Mon Jan 2")
			t.linef("%s", t.paint(bold, strings.TrimSpace(day+"  "+t.Show(t.project))))
		}
		for column, text := range rows[i] {
			colour := map[int]string{0: yellow, 1: faint, 2: faint}[column]
			if line.Quiet > 0 && column > 0 {
				colour = faint
			}
			if widths[column] > 0 {
				t.WriteString(t.paint(colour, columns.Fit(text, widths[column])) + "  ")
			}
		}
		t.linef("%s", t.fitCells(t.cellsOf(line), cmp.Or(t.width, 160)-used))
	}
	t.printSessions(log)
	if log.ByScripts > 0 {
		t.linef("%s", t.paint(faint, fmt.Sprintf("and %d by scripts; --scripts lists them", log.ByScripts)))
	}
	if log.HasMore {
		further := max(5*len(log.Lines), 20)
		t.linef("%s", t.paint(faint, fmt.Sprintf("There are more; -n %d goes further back.", further)))
	}
	const mostRelated = 5
	for _, other := range log.Related[:min(len(log.Related), mostRelated)] {
		t.linef("%s", t.paint(faint, t.Pointer(other)))
	}
	if more := len(log.Related) - mostRelated; more > 0 {
		t.linef("%s", t.paint(faint, fmt.Sprintf("There are %d more of those; --all lists their steps.", more)))
	}
}

// columnsOf returns the id, the time, the agent, the folder and the command.
func (t logTable) columnsOf(line history.Line, log history.Log) []string {
	command, folder := line.Command, ""
	if line.Quiet > 1 {
		command = fmt.Sprintf("%d commands", line.Quiet)
	}
	if t.project == "" {
		folder = t.Show(line.Dir)
	}
	if line.Time.IsZero() {
		return []string{"", "", "", folder, "(a damaged step)"}
	}
	return []string{line.ID, line.Time.Local().Format("15:04"), authorOf(line, log), folder, names.Show(command)}
}

// authorOf tells two sessions of one agent apart by the start of their ids.
func authorOf(line history.Line, log history.Log) string {
	isTwin := func(s *history.Session) bool { return s.Agent == line.Agent && s.ID != line.Session }
	switch {
	case line.Between != "":
		return "(" + string(line.Between) + ")"
	case slices.ContainsFunc(line.Entries, (*keep.Entry).IsNobodys):
		return "(" + string(history.Unknown) + ")"
	case line.Session != "" && slices.ContainsFunc(log.Sessions, isTwin):
		return line.Session[:4] + " " + names.Show(line.Agent)
	}
	return names.Show(cmp.Or(line.Agent, "you"))
}

func (t logTable) printSessions(log history.Log) {
	for _, s := range log.Sessions {
		totals := totalsOf(s)
		if log.HasMore {
			totals += ", in the rows above"
		}
		t.linef("%s %s  %s  %s", t.paint(faint, "session"), t.paint(yellow, s.ID), names.Show(s.Agent), totals)
	}
}

func totalsOf(s *history.Session) string {
	times := s.Start.Local().Format("15:04") + " to " + s.End.Local().Format("15:04")
	return fmt.Sprintf("%s, %s, %s changed", times, count(s.Steps, "step"), count(len(s.Paths), "file"))
}

// widthsOf leaves the changes at least a third of the line.
func (t logTable) widthsOf(lines [][]string) (widths [5]int, used int) {
	line := cmp.Or(t.width, 160)
	limits := [5]int{8, 5, line / 5, line / 6, line * 3 / 10}
	for column := range widths {
		for _, texts := range lines {
			widths[column] = min(max(widths[column], columns.Width(texts[column])), limits[column])
		}
		used += widths[column] + 2*min(widths[column], 1)
	}
	return widths, used
}

func (t logTable) cellsOf(line history.Line) []cell {
	cells := t.outcomesOf(line)
	if gap := wordsForGap[line.Certainty]; gap != "" {
		cells = append(cells, cell{colour: faint, mark: gap})
	}
	for _, e := range line.Git {
		cells = append(cells, cell{yellow, e.Verb, names.Show(e.Words())})
	}
	for _, c := range line.Changes {
		cells = append(cells, cell{colourOfLetter[patch.Letter(c)], patch.Letter(c), pathOf(c)})
	}
	for _, root := range line.Worktrees {
		cells = append(cells, cell{faint, "in the worktree", names.Show(root)})
	}
	switch {
	case line.Built > 0:
		cells = append(cells, cell{colour: faint, mark: "built " + count(line.Built, "ignored file")})
	case len(cells) > 0:
	case line.Certainty == history.AllKnown:
		cells = append(cells, cell{colour: faint, mark: "no change"})
	default:
		cells = append(cells, cell{colour: faint, mark: "no recorded change"})
	}
	return cells
}

var wordsForGap = map[history.Certainty]string{
	history.PartlyKnown:  "(partly recorded)",
	history.NothingKnown: "(not recorded)",
}

// outcomesOf says what the shims kept or refused. It names the paths that the line's changes do not.
func (t logTable) outcomesOf(line history.Line) (cells []cell) {
	shown := map[string]bool{}
	for _, c := range line.Changes {
		for path := filepath.Join(line.Dir, c.Path); !shown[path]; path = filepath.Dir(path) {
			shown[path] = true
		}
	}
	for _, outcome := range []string{keep.Refused, keep.NotKept, keep.Kept} {
		var paths []cell
		hasAny := false
		for _, e := range line.Entries {
			if e.Outcome != outcome || len(e.Changes()) > 0 {
				continue
			}
			hasAny = true
			for _, path := range e.AllPaths() {
				if !shown[path] || outcome != keep.Kept {
					paths = append(paths, cell{text: shorten(path, cmp.Or(t.project, line.Dir), t.Dirs)})
				}
			}
		}
		if hasAny {
			colour := cmp.Or(map[string]string{keep.Kept: green}[outcome], red)
			cells = slices.Concat(cells, []cell{{colour: colour, mark: outcome}}, paths)
		}
	}
	for _, e := range line.Entries {
		for _, c := range e.Changes() {
			if path := string(c.Path); !shown[path] {
				shown[path] = true
				cells = append(cells, cell{colourOfLetter[c.Letter()], c.Letter(), shorten(path, t.project, t.Dirs)})
			}
		}
	}
	return cells
}

// fitCells shows as many as there is room for, at least one and at most four.
func (t logTable) fitCells(cells []cell, room int) string {
	const most, forMore = 4, len("  +999 more")
	var parts []string
	for i, c := range cells {
		size := columns.Width(strings.TrimSpace(c.mark + " " + c.text))
		reserve := forMore * min(len(cells)-1-i, 1)
		over := size + reserve - room
		lacksRoom := i > 0 && over > 0
		if i == most || lacksRoom {
			parts = append(parts, t.paint(faint, fmt.Sprintf("+%d more", len(cells)-i)))
			break
		}
		if over > 0 && over < columns.Width(c.text) {
			c.text = columns.Tail(c.text, columns.Width(c.text)-over)
		} else if over > 0 && c.text == "" {
			c.mark = columns.Fit(c.mark, max(room-reserve, 8))
		}
		parts = append(parts, strings.TrimSpace(t.paint(c.colour, c.mark)+" "+c.text))
		room -= size + 2
	}
	return strings.Join(parts, "  ")
}

func pathOf(c checkpoint.Change) string {
	wasFolder := c.Before.Kind == checkpoint.Folder && c.After.Kind == checkpoint.Absent
	if c.After.Kind == checkpoint.Folder || wasFolder {
		return names.Show(c.Path + "/")
	}
	return names.Show(c.Path)
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// shorten shows a path from dir if it lies there, and else with ~ for home.
func shorten(path, dir string, dirs places.Dirs) string {
	isRoot := dir == filepath.Dir(dir)
	if relative, err := filepath.Rel(dir, path); err == nil && files.Within(path, dir) && !isRoot {
		return names.Show(relative)
	}
	return names.Show(dirs.Abbreviate(path))
}
