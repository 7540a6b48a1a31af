// Package script fills values into the shell scripts.
//
// A script is a plain file of its shell, in which words such as @BINARY@ stand
// for values. Scripts hold no logic for this package, and no string or
// here-document in them may span lines.
//
// Everything is written straight into one buffer: in a process that lives for a
// millisecond, each size of temporary string costs a page fault.
package script

import "strings"

// Values writes the text for a placeholder's name.
type Values func(b *Builder, name string)

// Builder collects a script.
type Builder struct {
	// Quote is the shell's, for text that is not plain.
	Quote func(string) string
	// Nested is set while the text goes inside a string in single quotes.
	Nested bool

	text strings.Builder
}

// New returns a Builder for a script of about size bytes.
func New(quote func(string) string, size int) *Builder {
	b := &Builder{Quote: quote}
	b.text.Grow(size)
	return b
}

func (b *Builder) String() string { return b.text.String() }

// Code adds the parts as they are.
func (b *Builder) Code(parts ...string) {
	for _, part := range parts {
		for b.Nested {
			before, after, found := strings.Cut(part, "'")
			if !found {
				break
			}
			b.text.WriteString(before)
			b.text.WriteString(`'\''`)
			part = after
		}
		b.text.WriteString(part)
	}
}

// IsPlain reports whether single quotes are all that text needs, in every shell.
func IsPlain(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			return false
		}
	}
	return true
}

// Text adds one word that stands for text.
func (b *Builder) Text(text string) {
	if IsPlain(text) {
		b.Code("'", text, "'")
	} else {
		b.Code(b.Quote(text))
	}
}

// Texts adds a word for each of the texts.
func (b *Builder) Texts(texts []string) {
	for _, text := range texts {
		b.Code(" ")
		b.Text(text)
	}
}

// Joined adds one word: the texts with separator between and around them.
func (b *Builder) Joined(texts []string, separator string) {
	for _, text := range texts {
		if !IsPlain(text) {
			b.Text(separator + strings.Join(texts, separator) + separator)
			return
		}
	}
	b.Code("'", separator)
	for _, text := range texts {
		b.Code(text, separator)
	}
	b.Code("'")
}

// Flag adds a word that is empty for false.
func (b *Builder) Flag(on bool) {
	if on {
		b.Text("yes")
	} else {
		b.Text("")
	}
}

// Add appends sources without their comments and indentation, which a shell
// would otherwise read at every start. Values are not searched for
// placeholders again, so text stays text.
func (b *Builder) Add(values Values, sources ...string) {
	for _, source := range sources {
		for line := range strings.Lines(source) {
			for line[0] == '\t' || line[0] == ' ' {
				line = line[1:]
			}
			if line[0] == '#' || line[0] == '\n' {
				continue
			}
			for {
				before, name, after := nextPlaceholder(line)
				if b.Code(before); name == "" {
					break
				}
				values(b, name)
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

// Join renders each item, and joins them.
func Join[T any](items []T, separator string, render func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = render(item)
	}
	return strings.Join(parts, separator)
}
