package patch

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentsh/agentsh/internal/history/checkpoint"
)

// Conflict is the error for two changes of the same lines.
type Conflict struct {
	// Lines are ranges of the present text, such as "2" and "7-9".
	Lines []string
}

func (c *Conflict) Error() string {
	if len(c.Lines) == 1 && !strings.Contains(c.Lines[0], "-") {
		return "line " + c.Lines[0]
	}
	return "lines " + strings.Join(c.Lines, ", ")
}

// Merge makes in the present text the change that leads from base to wanted. All three must be text.
func Merge(base, present, wanted []byte) ([]byte, error) {
	later, back := compare(base, present), compare(base, wanted)
	laterEdits, backEdits := later.edits(), back.edits()
	conflict := &Conflict{}
	for _, e := range laterEdits {
		if slices.ContainsFunc(backEdits, func(other edit) bool { return clash(later, e, back, other) }) {
			conflict.add(e)
		}
	}
	merged, ok := udiff.Merge(back.inBytes(backEdits), later.inBytes(laterEdits))
	if !ok || len(conflict.Lines) > 0 {
		return nil, conflict
	}
	return udiff.ApplyBytes(base, merged)
}

func (c comparison) inBytes(edits []edit) (list []udiff.Edit) {
	offsets := make([]int, 1, len(c.old)+1)
	for _, line := range c.old {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	for _, e := range edits {
		text := strings.Join(c.new[e.ReplStart:e.ReplEnd], "")
		list = append(list, udiff.Edit{Start: offsets[e.Start], End: offsets[e.End], New: text})
	}
	return list
}

// clash is stricter than the library, which would put two insertions at one place in some order.
func clash(a comparison, x edit, b comparison, y edit) bool {
	xLines, yLines := a.new[x.ReplStart:x.ReplEnd], b.new[y.ReplStart:y.ReplEnd]
	endsOpen := func(lines []string) bool { return len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1], "\n") }
	switch {
	case x.Start == y.Start && x.End == y.End:
		return !slices.Equal(xLines, yLines)
	case endsOpen(xLines) && y.Start >= x.End, endsOpen(yLines) && x.Start >= y.End:
		return true // two lines would be glued together
	}
	return x.Start < y.End && y.Start < x.End
}

func (c *Conflict) add(e edit) {
	const most = 5
	lines := strconv.Itoa(e.ReplStart + 1)
	if e.ReplEnd > e.ReplStart+1 {
		lines += "-" + strconv.Itoa(e.ReplEnd)
	}
	if len(c.Lines) < most {
		c.Lines = append(c.Lines, lines)
	}
}

// LargestText is the size up to which a file is compared line by line.
const LargestText = 8 << 20

// IsText reports whether a file's content is worth comparing by lines.
func IsText(content []byte) bool {
	return len(content) <= LargestText && bytes.IndexByte(content, 0) < 0
}

// MayBeText spares the reading of a version that is none.
func MayBeText(e checkpoint.Entry) bool { return e.Kind == checkpoint.File && e.Size <= LargestText }

// Hunks splits the change from one text to another. Each can be taken or left.
type Hunks struct {
	comparison
	groups [][]edit
}

// HunksOf returns them as git would group them.
func HunksOf(present, wanted []byte) *Hunks {
	h := &Hunks{comparison: compare(present, wanted)}
	h.groups = nearOnes(h.edits())
	return h
}

// Count returns how many there are.
func (h *Hunks) Count() int { return len(h.groups) }

// Text returns one in the unified format.
func (h *Hunks) Text(index int) []byte { return h.appendHunk(nil, h.groups[index]) }

// CanSplit reports whether unchanged lines lie within a hunk.
func (h *Hunks) CanSplit(index int) bool { return len(h.groups[index]) > 1 }

// Split makes one hunk of each of its edits.
func (h *Hunks) Split(index int) {
	h.groups = slices.Replace(h.groups, index, index+1, slices.Collect(slices.Chunk(h.groups[index], 1))...)
}

// Apply returns the present text with the hunks of these indexes, which are in order.
func (h *Hunks) Apply(taken []int) ([]byte, error) {
	var edits []edit
	for _, index := range taken {
		edits = append(edits, h.groups[index]...)
	}
	return udiff.ApplyBytes(h.oldText, h.inBytes(edits))
}
