package install

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/shells"
)

// A block is a few lines between two markers. The opening marker also records
// what else was done to make room, so that removal needs no other memory:
//
//	# >>> agentsh top >>> (new file, 2 new folders)
//	# >>> agentsh end >>> (newline added)
const (
	top = "top"
	end = "end"

	newFile      = "new file"
	newlineAdded = "newline added"
	markRemoved  = "byte-order mark removed"
)

func opener(position string) string { return "# >>> agentsh " + position + " >>>" }
func closer(position string) string { return "# <<< agentsh " + position + " <<<" }

// marker reads a line as one of the markers that form gives, and what follows it.
func marker(line string, form func(string) string) (position, notes string, found bool) {
	for _, position := range []string{top, end} {
		if notes, found := strings.CutPrefix(strings.TrimSpace(line), form(position)); found {
			return position, strings.TrimSpace(notes), true
		}
	}
	return "", "", false
}

// origin is what a file's blocks remember about it.
type origin struct {
	created    bool
	newFolders int
}

// forms returns every form that the lines of a block ever had, given the word
// that names the hook in it.
type forms func(position, hookWord string) [][]string

// strip returns text without agentsh's lines, as it was before they came, and
// whether it had any. A line of the user's inside a block stays. If it cannot
// tell whose a line is, it fails.
func strip(text string, known forms) (original string, from origin, found bool, err error) {
	notesOfOurs := regexp.MustCompile(`^(\(((` + newFile + `|\d+ new folders|` + newlineAdded + `|` + markRemoved + `)(, )?)+\))?$`)
	text, marked := strings.CutPrefix(text, files.ByteOrderMark)
	var kept strings.Builder
	var inside []string
	open, openedAt := "", 0 // the position of the block being read, and its line
	addedNewlineAt, number := -1, 0
	for line := range strings.Lines(text) {
		number++
		position, notes, opens := marker(line, opener)
		closed, after, closes := marker(line, closer)
		switch {
		case open != "" && (opens || closes && closed != open):
			return "", from, false, unclosed(open, openedAt)
		case closes && open == "":
			return "", from, false, fmt.Errorf("has lost the line %q of the block that closes on line %d; put that back, or delete the block", opener(closed), number)
		case after != "" || !notesOfOurs.MatchString(notes):
			return "", from, false, fmt.Errorf("has other text after the marker on line %d; move it to a line of its own", number)
		case opens:
			open, openedAt, found, inside = position, number, true, nil
			marked = marked || strings.Contains(notes, markRemoved)
			if strings.Contains(notes, newFile) {
				from.created = true
				_, _ = fmt.Sscanf(notes, "(new file, %d new folders", &from.newFolders)
			}
			if strings.Contains(notes, newlineAdded) {
				addedNewlineAt = kept.Len()
			}
		case closes:
			theirs, sure := usersLines(inside, open, known)
			if !sure {
				return "", from, false, fmt.Errorf("has an edited block on lines %d to %d; move your own lines out of it, and delete the rest", openedAt, number)
			}
			kept.WriteString(strings.Join(theirs, ""))
			open = ""
		case open != "":
			inside = append(inside, line)
		default:
			kept.WriteString(line)
		}
	}
	if open != "" {
		return "", from, false, unclosed(open, openedAt)
	}
	// If the user has appended lines since, they need that newline.
	if original = kept.String(); addedNewlineAt == len(original) {
		original = strings.TrimSuffix(original, newlineOf(original[:max(0, len(original)-1)]))
	}
	if marked {
		original = files.ByteOrderMark + original
	}
	return original, from, found, nil
}

// usersLines returns the lines of a block that stand before and after agentsh's own.
func usersLines(inside []string, position string, known forms) (theirs []string, sure bool) {
	same := func(line, ours string) bool {
		return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(line), " #")) == strings.TrimSpace(ours)
	}
	load := regexp.MustCompile(`(?m)^\s*(?:\\?builtin source|source|\.) (.+) '?agentsh-(?:top|end)`).FindStringSubmatch(strings.Join(inside, ""))
	if load == nil {
		return nil, strings.TrimSpace(strings.Join(inside, "")) == ""
	}
	candidates := known(position, load[1])
	slices.SortStableFunc(candidates, func(a, b []string) int { return len(b) - len(a) })
	for _, ours := range candidates {
		for at := 0; at+len(ours) <= len(inside); at++ {
			if slices.EqualFunc(inside[at:at+len(ours)], ours, same) {
				return slices.Concat(inside[:at], inside[at+len(ours):]), true
			}
		}
	}
	return nil, false
}

func unclosed(position string, line int) error {
	return fmt.Errorf("has a block that opens on line %d and has lost its line %q; put that back, or delete the block", line, closer(position))
}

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
	text := opener(position)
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

// dress puts the blocks around original. A byte-order mark stays first for a shell
// that reads it. Any other takes it for part of a command, so there it goes.
func dress(original string, from origin, file shells.File, topLines, endLines []string) string {
	var topNotes, endNotes []string
	if from.created {
		topNotes = append(topNotes, newFile)
	}
	if from.newFolders > 0 {
		topNotes = append(topNotes, fmt.Sprintf("%d new folders", from.newFolders))
	}
	head, newline := "", newlineOf(original)
	body, marked := strings.CutPrefix(original, files.ByteOrderMark)
	if marked && file.ReadsMark {
		head = files.ByteOrderMark
	} else if marked {
		topNotes = append(topNotes, markRemoved)
	}
	if line, rest, found := strings.Cut(body, "\n"); found && strings.HasPrefix(line, "#!") {
		head, body = head+line+"\n", rest
	}
	first := regexp.MustCompile(file.Preamble).FindString(body)
	head, body = head+first, body[len(first):]
	if body != "" && !strings.HasSuffix(body, "\n") && len(endLines) > 0 {
		body, endNotes = body+newline, []string{newlineAdded}
	}
	return head + block(top, topLines, topNotes, newline) + body + block(end, endLines, endNotes, newline)
}
