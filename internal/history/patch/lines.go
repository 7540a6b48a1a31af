package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	anchored "github.com/rogpeppe/go-internal/diff"
)

// edit replaces the old lines from Start to End with the new ones from ReplStart to ReplEnd.
type edit = lcs.Diff

// comparison is two versions of a text, with the lines of each.
type comparison struct {
	oldText, newText []byte
	old, new         []string
}

func compare(oldText, newText []byte) comparison {
	lines := func(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }
	return comparison{oldText, newText, lines(oldText), lines(newText)}
}

// searchDepth is about how many changed lines lcs looks through. Past that, it leaves the middle as one edit.
const searchDepth = 100

// edits joins two libraries. lcs finds the fewest edits, if they are few. The anchored diff takes any
// number in n log n, but only sees lines that occur once. So each covers what the other cannot.
func (c comparison) edits() []edit {
	edits := c.refine(nil, edit{End: len(c.old), ReplEnd: len(c.new)})
	if size(edits...) < searchDepth || len(c.old) == 0 || len(c.new) == 0 {
		return edits
	}
	var others []edit
	for _, e := range c.betweenUniqueLines() {
		others = c.refine(others, e)
	}
	if size(others...) < size(edits...) {
		return others
	}
	return edits
}

// size counts the lines that go and come.
func size(edits ...edit) (lines int) {
	for _, e := range edits {
		lines += e.End - e.Start + e.ReplEnd - e.ReplStart
	}
	return lines
}

// refine appends the smaller edits that one consists of.
func (c comparison) refine(edits []edit, whole edit) []edit {
	for _, e := range lcs.DiffLines(c.old[whole.Start:whole.End], c.new[whole.ReplStart:whole.ReplEnd]) {
		e.Start, e.End = whole.Start+e.Start, whole.Start+e.End
		e.ReplStart, e.ReplEnd = whole.ReplStart+e.ReplStart, whole.ReplStart+e.ReplEnd
		if e != whole && size(whole) >= searchDepth {
			edits = c.refine(edits, e)
		} else {
			edits = append(edits, e)
		}
	}
	return edits
}

// betweenUniqueLines reads the edits out of the anchored diff, which that library gives only as text.
func (c comparison) betweenUniqueLines() (edits []edit) {
	_, text, _ := strings.Cut(string(anchored.Diff("a", c.oldText, "b", c.newText)), "+++ b\n")
	var e edit
	// moveTo ends the present edit, and starts the next at these lines.
	moveTo := func(old, now int) {
		if size(e) > 0 {
			edits = append(edits, e)
		}
		e = edit{Start: old, End: old, ReplStart: now, ReplEnd: now}
	}
	for line := range strings.Lines(text) {
		switch line[0] {
		case '@':
			var first int
			_, _ = fmt.Sscanf(line, "@@ -%d", &first)
			unchanged := first - 1 - e.End
			moveTo(e.End+unchanged, e.ReplEnd+unchanged)
		case ' ':
			moveTo(e.End+1, e.ReplEnd+1)
		case '-':
			e.End++
		case '+':
			e.ReplEnd++
		}
	}
	moveTo(0, 0)
	return edits
}

// context is how many unchanged lines stand before and after an edit.
const context = 3

// appendHunks writes edits in the unified format. go-udiff's own writer takes quadratic time.
func (c comparison) appendHunks(text []byte, edits []edit) []byte {
	for _, group := range nearOnes(edits) {
		text = c.appendHunk(text, group)
	}
	return text
}

// nearOnes groups the edits whose contexts would touch.
func nearOnes(edits []edit) (groups [][]edit) {
	for len(edits) > 0 {
		near := 1
		for near < len(edits) && edits[near].Start-edits[near-1].End <= 2*context {
			near++
		}
		groups = append(groups, edits[:near])
		edits = edits[near:]
	}
	return groups
}

func (c comparison) appendHunk(text []byte, edits []edit) []byte {
	first, last := edits[0], edits[len(edits)-1]
	above, below := min(context, first.Start), min(context, len(c.old)-last.End)
	text = fmt.Appendf(text, "@@ -%s +%s @@\n",
		lineRange(first.Start-above, last.End+below), lineRange(first.ReplStart-above, last.ReplEnd+below))
	at := first.Start - above
	for _, e := range edits {
		text = appendLines(text, ' ', c.old[at:e.Start])
		text = appendLines(text, '-', c.old[e.Start:e.End])
		text = appendLines(text, '+', c.new[e.ReplStart:e.ReplEnd])
		at = e.End
	}
	return appendLines(text, ' ', c.old[at:at+below])
}

// lineRange counts from 1. An empty range has the number of the line before it.
func lineRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}

func appendLines(text []byte, mark byte, lines []string) []byte {
	for _, line := range lines {
		text = append(append(text, mark), line...)
		if !strings.HasSuffix(line, "\n") {
			text = append(text, "\n\\ No newline at end of file\n"...)
		}
	}
	return text
}
