package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/checkpoint"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// logTable prints the rows of a project, or of all for "".
type logTable struct {
	*screen
	*history.Timeline
	project string
}

// cell is a part of a row's last column.
type cell struct{ colour, mark, text string }

func (t logTable) print(log history.Log) {
	if len(log.Rows)+log.ByScripts == 0 && !log.HasMore {
		t.linef("No agent has worked here lately. `agentsh log --all` shows every project.")
		return
	}
	var lines [][]string
	for _, row := range log.Rows {
		lines = append(lines, t.columnsOf(row))
	}
	widths, used := t.widthsOf(lines)
	for i, row := range log.Rows {
		if i == 0 || row.StartsStretch(log.Rows[i-1]) {
			t.linef("%s", t.paint(bold, strings.TrimSpace(row.Time.Local().Format("Mon Jan 2")+"  "+t.Show(t.project))))
		}
		for column, text := range lines[i] {
			colour := map[int]string{0: yellow, 1: faint, 2: faint}[column]
			if row.Quiet > 0 && column > 0 {
				colour = faint
			}
			if widths[column] > 0 {
				t.WriteString(t.paint(colour, fit(text, widths[column])) + "  ")
			}
		}
		t.linef("%s", t.fitCells(t.cellsOf(row), cmp.Or(t.width, 160)-used))
	}
	if log.ByScripts > 0 {
		t.linef("%s", t.paint(faint, fmt.Sprintf("and %d by scripts; --scripts lists them", log.ByScripts)))
	}
	if log.HasMore {
		t.linef("%s", t.paint(faint, fmt.Sprintf("There are more; -n %d goes further back.", max(5*len(log.Rows), 20))))
	}
}

// columnsOf returns the id, the time, the agent, the folder and the command.
func (t logTable) columnsOf(row history.Row) []string {
	var id, agent, command, folder string
	if row.Entry != nil {
		id, agent, command = row.Entry.ID, row.Entry.Agent, row.Entry.Command
	} else {
		id, agent, command = row.Step.ID, row.Step.Agent, row.Step.Command
	}
	if row.Quiet > 1 {
		command = fmt.Sprintf("%d commands", row.Quiet)
	}
	if t.project == "" {
		folder = t.Show(row.Project)
	}
	return []string{id, row.Time.Local().Format("15:04"), names.Show(cmp.Or(agent, "you")), folder, names.Show(command)}
}

// widthsOf leaves the changes at least a third of the line.
func (t logTable) widthsOf(lines [][]string) (widths [5]int, used int) {
	line := cmp.Or(t.width, 160)
	limits := [5]int{8, 5, line / 7, line / 6, line * 3 / 10}
	for column := range widths {
		for _, texts := range lines {
			widths[column] = min(max(widths[column], utf8.RuneCountInString(texts[column])), limits[column])
		}
		used += widths[column] + 2*min(widths[column], 1)
	}
	return widths, used
}

func (t logTable) cellsOf(row history.Row) (cells []cell) {
	if e := row.Entry; e != nil {
		cells = []cell{{map[string]string{keep.Kept: green}[e.Outcome], e.Outcome, ""}}
		cells[0].colour = cmp.Or(cells[0].colour, red)
		for _, path := range e.AllPaths() {
			cells = append(cells, cell{text: shorten(path, cmp.Or(t.project, string(e.Dir)), t.Dirs)})
		}
		return cells
	}
	for _, c := range row.Step.Changes {
		cells = append(cells, cell{colourOfLetter[history.Letter(c)], history.Letter(c), pathOf(c)})
	}
	switch {
	case row.Built > 0:
		cells = append(cells, cell{faint, "built " + count(row.Built, "ignored file"), ""})
	case row.Step.Missed > 0:
		cells = append(cells, cell{faint, "(partly recorded)", ""})
	case row.Quiet > 0:
		cells = append(cells, cell{faint, "no change", ""})
	}
	return cells
}

// fitCells shows as many as there is room for, at least one and at most four.
func (t logTable) fitCells(cells []cell, room int) string {
	const most, forMore = 4, len("  +999 more")
	var parts []string
	for i, c := range cells {
		size, reserve := utf8.RuneCountInString(strings.TrimSpace(c.mark+" "+c.text)), forMore*min(len(cells)-1-i, 1)
		if i == most || i > 0 && size+reserve > room {
			parts = append(parts, t.paint(faint, fmt.Sprintf("+%d more", len(cells)-i)))
			break
		}
		if over := size + reserve - room; over > 0 && over < utf8.RuneCountInString(c.text) {
			c.text = "…" + string([]rune(c.text)[over+1:])
		} else if over > 0 && c.text == "" {
			c.mark = fit(c.mark, max(room-reserve, 8))
		}
		parts, room = append(parts, strings.TrimSpace(t.paint(c.colour, c.mark)+" "+c.text)), room-size-2
	}
	return strings.Join(parts, "  ")
}

func pathOf(c checkpoint.Change) string {
	if c.After.Kind == checkpoint.Folder || c.Before.Kind == checkpoint.Folder && c.After.Kind == checkpoint.Absent {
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
	if relative, err := filepath.Rel(dir, path); err == nil && files.Within(path, dir) {
		return names.Show(relative)
	}
	return names.Show(dirs.Abbreviate(path))
}
