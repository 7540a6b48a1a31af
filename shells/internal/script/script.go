// Package script fills values into the shells' scripts.
//
// A script is a plain file of its shell, in which words such as @BINARY@ stand
// for values. It holds no logic for this package, and no string or here-document
// in it may span lines.
package script

import "strings"

// Values give the code for each placeholder.
type Values map[string]string

// Unknown is told of a placeholder that has no value, which becomes an empty
// word. Tests make it fail; a shell must start all the same.
var Unknown = func(string) {}

// Render joins the sources, without the comments and indentation that a shell
// would read at every start. Values are not searched for placeholders again, so
// text stays text.
func (v Values) Render(sources ...string) string {
	var b strings.Builder
	// One allocation serves: the values take about as much room as the comments did.
	size := 0
	for _, source := range sources {
		size += len(source)
	}
	b.Grow(size)
	for _, source := range sources {
		for line := range strings.Lines(source) {
			if line = strings.TrimLeft(line, " \t"); line == "" || line[0] == '#' || line[0] == '\n' {
				continue
			}
			v.fill(&b, line)
		}
	}
	return b.String()
}

// Fill is Render for a source that people read, which keeps its comments.
func (v Values) Fill(source string) string {
	var b strings.Builder
	v.fill(&b, source)
	return b.String()
}

func (v Values) fill(b *strings.Builder, text string) {
	for {
		before, rest, found := strings.Cut(text, "@")
		if b.WriteString(before); !found {
			return
		}
		name, after, closed := strings.Cut(rest, "@")
		if !closed || name == "" || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "" {
			b.WriteByte('@')
			text = rest
			continue
		}
		value, known := v[name]
		if !known {
			Unknown(name)
			value = "''"
		}
		b.WriteString(value)
		text = after
	}
}

// Flag is 1 or 0.
func Flag(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

// If returns source if it is wanted, and else nothing.
func If(wanted bool, source string) string { return Either(wanted, source, "") }

// Either returns one of two sources.
func Either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// Join renders each item, and joins them.
func Join[T any](items []T, separator string, render func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = render(item)
	}
	return strings.Join(parts, separator)
}

// IsPlain reports whether single quotes are all that text needs, in every shell.
func IsPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '\'' || r == '\\' })
}
