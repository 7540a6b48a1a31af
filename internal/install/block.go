package install

import (
	"fmt"
	"strings"
)

// A block is a few lines between two markers. The opening marker also records
// what else was done to make room, so that removal needs no other memory:
//
//	# >>> agentsh top >>> (new file, 2 new folders)
//	# >>> agentsh end >>> (newline added)
const (
	top = "top"
	end = "end"
)

// marker reads a line as "# ARROWS agentsh POSITION ARROWS NOTES".
func marker(line, arrows string) (position, notes string, found bool) {
	for _, position := range []string{top, end} {
		if notes, found := strings.CutPrefix(line, "# "+arrows+" agentsh "+position+" "+arrows); found {
			return position, notes, true
		}
	}
	return "", "", false
}

// origin is what a file's blocks remember about it.
type origin struct {
	created    bool
	newFolders int
}

// strip returns text without agentsh's blocks, as it was before they came, and
// whether it had any.
func strip(text string) (original string, from origin, found bool, err error) {
	var kept strings.Builder
	open, openedAt := "", 0 // the position of the block being read, and its line
	addedNewlineAt, number := -1, 0
	for line := range strings.Lines(text) {
		number++
		position, notes, opens := marker(line, ">>>")
		switch _, _, closes := marker(line, "<<<"); {
		case opens && open == "":
			open, openedAt, found = position, number, true
			if strings.Contains(notes, "new file") {
				from.created = true
				_, _ = fmt.Sscanf(notes, " (new file, %d new folders)", &from.newFolders)
			}
			if strings.Contains(notes, "newline added") {
				addedNewlineAt = kept.Len()
			}
		case opens:
			return "", from, false, unclosed(open, openedAt)
		case open == "":
			kept.WriteString(line)
		case closes:
			open = ""
		}
	}
	if open != "" {
		return "", from, false, unclosed(open, openedAt)
	}
	// If the user has appended lines since, they need that newline.
	if original = kept.String(); addedNewlineAt == len(original) {
		original = strings.TrimSuffix(original, newlineOf(original[:max(0, len(original)-1)]))
	}
	return original, from, found, nil
}

func unclosed(position string, line int) error {
	return fmt.Errorf("the block that opens on line %d has lost its line %q; put that back, or delete the block",
		line, closer(position))
}

func closer(position string) string { return "# <<< agentsh " + position + " <<<" }

// newlineOf returns the line ending that text uses.
func newlineOf(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func block(position string, lines, notes []string, newline string) string {
	if len(lines) == 0 {
		return ""
	}
	text := "# >>> agentsh " + position + " >>>"
	if len(notes) > 0 {
		text += " (" + strings.Join(notes, ", ") + ")"
	}
	text += newline
	for _, line := range lines {
		// A shell takes a carriage return for part of the last word, but not in a comment.
		if newline != "\n" {
			line += " #"
		}
		text += line + newline
	}
	return text + closer(position) + newline
}

// dress puts the blocks around original.
func dress(original string, from origin, topLines, endLines []string) string {
	var topNotes, endNotes []string
	if from.created {
		topNotes = append(topNotes, "new file")
	}
	if from.newFolders > 0 {
		topNotes = append(topNotes, fmt.Sprintf("%d new folders", from.newFolders))
	}
	newline, shebang := newlineOf(original), ""
	if line, _, found := strings.Cut(original, "\n"); found && strings.HasPrefix(line, "#!") {
		shebang = line + "\n"
	}
	body := original[len(shebang):]
	if body != "" && !strings.HasSuffix(body, "\n") && len(endLines) > 0 {
		body, endNotes = body+newline, []string{"newline added"}
	}
	return shebang + block(top, topLines, topNotes, newline) + body + block(end, endLines, endNotes, newline)
}
