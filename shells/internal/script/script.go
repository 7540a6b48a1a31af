// Package script fills values into the shell scripts.
//
// A script is a plain file of its shell, in which words such as @BINARY@ stand
// for values. Scripts hold no logic for this package, and no string or
// here-document in them may span lines.
package script

import "strings"

// Values gives the text for a placeholder's name, already quoted for the shell.
type Values func(name string) string

// Builder collects a script.
type Builder struct{ strings.Builder }

// Line adds one line, made of parts.
func (b *Builder) Line(parts ...string) {
	for _, part := range parts {
		b.WriteString(part)
	}
	b.WriteByte('\n')
}

// Add appends sources without their comments and indentation, which a shell
// would otherwise read at every start. Values are not searched for
// placeholders again, so text stays text.
func (b *Builder) Add(values Values, sources ...string) {
	for _, source := range sources {
		for line := range strings.Lines(source) {
			if line = strings.TrimLeft(line, " \t"); line == "" || line[0] == '#' || line[0] == '\n' {
				continue
			}
			for {
				before, name, after := nextPlaceholder(line)
				b.WriteString(before)
				if name == "" {
					break
				}
				b.WriteString(values(name))
				line = after
			}
		}
	}
}

func nextPlaceholder(line string) (before, name, after string) {
	for from := 0; ; {
		at := strings.IndexByte(line[from:], '@')
		if at < 0 {
			return line, "", ""
		}
		start := from + at + 1
		end := start
		for end < len(line) && ('A' <= line[end] && line[end] <= 'Z' || line[end] == '_') {
			end++
		}
		if end > start && end < len(line) && line[end] == '@' {
			return line[:start-1], line[start:end], line[end+1:]
		}
		from = start
	}
}

// Join quotes each item, and joins them.
func Join(quote func(string) string, items []string, separator string) string {
	var b strings.Builder
	b.Grow(12 * len(items))
	for i, item := range items {
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(quote(item))
	}
	return b.String()
}
