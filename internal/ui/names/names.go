// Package names compares names as people type them, and shows them safely.
package names

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Fold drops case, spaces and punctuation: "Claude Code" becomes "claudecode".
func Fold(name string) string { return strings.Map(fold, name) }

// FoldsTo reports whether Fold(name) == folded, without allocating.
func FoldsTo(name, folded string) bool {
	for _, r := range name {
		if r = fold(r); r >= 0 {
			next, size := utf8.DecodeRuneInString(folded)
			if next != r {
				return false
			}
			folded = folded[size:]
		}
	}
	return folded == ""
}

func fold(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return unicode.ToLower(r)
	}
	return -1
}

// Nearest returns the candidate most like name, and whether it is near enough
// to be what was meant.
func Nearest(name string, candidates []string) (nearest string, near bool) {
	const longest = 100 // distance is quadratic, and no real name is longer
	folded := Fold(name[:min(len(name), longest)])
	least := -1
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(folded, Fold(candidate))
		if least < 0 || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest, least >= 0 && least <= max(2, len(folded)/3)
}

// Unknown is the error for a name that is none of a few candidates.
func Unknown(kind, name string, candidates []string) error {
	if nearest, near := Nearest(name, candidates); near {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; expected one of: %s", kind, name, strings.Join(candidates, ", "))
}

// IsVariable reports whether every supported shell takes name for a variable.
func IsVariable(name string) bool {
	for i, c := range []byte(name) {
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

// Show returns a name as it may stand in a message: quoted, if it holds a line
// break, an escape sequence or anything else that is not plain text.
func Show(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return name
	}
	return strconv.Quote(name)
}

// Some names a number of things, and the first few: "2 files (a, b)".
func Some(thing string, list []string) string {
	const most = 3
	var shown []string
	for _, name := range list[:min(most, len(list))] {
		shown = append(shown, Show(name))
	}
	if len(list) > most {
		shown = append(shown, "...")
	}
	if len(list) != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s (%s)", len(list), thing, strings.Join(shown, ", "))
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	size, unit := float64(bytes), "B"
	for _, larger := range []string{"kB", "MB", "GB", "TB"} {
		if size >= 999.5 {
			size, unit = size/1000, larger
		}
	}
	return fmt.Sprintf("%.3g %s", size, unit)
}
