// Package columns measures and cuts plain text by the room that it takes on a terminal.
package columns

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const ellipsis = "…"

// cluster is a character with the marks that are drawn on it.
type cluster struct {
	text  string
	width int
}

func clustersOf(text string) (list []cluster) {
	const asEmoji = '\ufe0f'
	for _, r := range text {
		if len(list) == 0 || widthOf(r) > 0 {
			list = append(list, cluster{width: widthOf(r)})
		}
		last := &list[len(list)-1]
		last.text += string(r)
		if r == asEmoji {
			last.width = 2
		}
	}
	return list
}

func widthOf(r rune) int {
	kind := width.LookupRune(r).Kind()
	switch {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case '\u1160' <= r && r <= '\u11ff':
		return 0 // the vowel or the end of a Korean syllable, in the decomposed form that macOS often writes
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// Width returns how many columns a text takes.
func Width(text string) (columns int) {
	for _, c := range clustersOf(text) {
		columns += c.width
	}
	return columns
}

// Pad adds spaces to a text that is narrower than so many columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-Width(text), 0))
}

// Fit pads a text, or cuts off its end.
func Fit(text string, columns int) string {
	if Width(text) <= columns {
		return Pad(text, columns)
	}
	start, room := "", columns-Width(ellipsis)
	for _, c := range clustersOf(text) {
		room -= c.width
		if room < 0 {
			break
		}
		start += c.text
	}
	return Pad(start+ellipsis, columns)
}

// Tail cuts off the start of a text that is too wide, as suits a path.
func Tail(text string, columns int) string {
	if Width(text) <= columns {
		return text
	}
	over := Width(ellipsis+text) - columns
	end := ""
	for _, c := range clustersOf(text) {
		if over <= 0 {
			end += c.text
		}
		over -= c.width
	}
	return ellipsis + end
}
