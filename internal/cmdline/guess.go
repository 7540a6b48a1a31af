package cmdline

import (
	"slices"
	"strings"
)

// WithGuesses returns a line that goes on where the parser fails, as it does on zsh's short loops.
// Its commands may come twice, or never run. They serve where one too many does no harm.
func (l Line) WithGuesses() Line {
	l.guesses = true
	return l
}

// WithDefaults returns a line in which ${NAME:-word} is the word if NAME is not known.
// That is a guess, since the shell may have a variable that it does not export.
func (l Line) WithDefaults() Line {
	l.takesDefaults = true
	return l
}

// guess reads each piece of a text by itself, starting again in dir.
func (w *walker) guess(text, dir string) {
	w.dir = dir
	for _, piece := range piecesOf(text) {
		statements, _ := parse(withoutKeywords(piece), false)
		for _, statement := range statements {
			w.statement(statement)
		}
	}
}

func withoutKeywords(piece string) string {
	keywords := strings.Fields("! always do elif else if then time until while")
	for {
		word, rest, _ := strings.Cut(strings.TrimSpace(piece), " ")
		switch {
		case word == "repeat":
			_, piece, _ = strings.Cut(strings.TrimSpace(rest), " ")
		case word == "[[":
			_, piece, _ = strings.Cut(rest, "]]")
		case slices.Contains(keywords, word):
			piece = rest
		default:
			return piece
		}
	}
}
