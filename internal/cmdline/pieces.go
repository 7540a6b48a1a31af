package cmdline

import (
	"regexp"
	"strings"
	"sync"
)

// piecesOf cuts a text wherever a command may end, but not inside quotes. It leaves out comments and here-documents.
func piecesOf(text string) []string {
	c := cutter{rest: text}
	for c.rest != "" {
		c.step()
	}
	c.cut()
	return c.pieces
}

type cutter struct {
	rest   string
	piece  []byte
	pieces []string
	// delimiters end the here-documents that begin on the next line.
	delimiters []string
}

// hereDocument matches the operator and the word after it.
var hereDocument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<<-?[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|()<>'"])+)`)
})

func (c *cutter) step() {
	switch first := c.rest[0]; {
	case first == '\\':
		c.take(2)
	case strings.HasPrefix(c.rest, "$'"):
		c.take(1)
		c.takeQuoted(true)
	case first == '\'', first == '"':
		c.takeQuoted(first == '"')
	case first == '#' && c.atWordStart():
		comment, _, _ := strings.Cut(c.rest, "\n")
		c.rest = c.rest[len(comment):]
	case strings.HasPrefix(c.rest, "<<<"):
		c.take(len("<<<"))
	case strings.HasPrefix(c.rest, "<<"):
		c.noteHereDocument()
	case c.atCommandEnd():
		c.cut()
		c.rest = c.rest[1:]
		if first == '\n' {
			c.skipHereDocuments()
		}
	default:
		c.take(1)
	}
}

func (c *cutter) take(n int) {
	n = min(n, len(c.rest))
	c.piece = append(c.piece, c.rest[:n]...)
	c.rest = c.rest[n:]
}

func (c *cutter) cut() {
	c.pieces = append(c.pieces, string(c.piece))
	c.piece = nil
}

// takeQuoted takes a quote that never closes for a letter, so that it hides nothing.
func (c *cutter) takeQuoted(hasEscapes bool) {
	for i := 1; i < len(c.rest); i++ {
		switch {
		case c.rest[i] == c.rest[0]:
			c.take(i + 1)
			return
		case c.rest[i] == '\\' && hasEscapes:
			i++
		}
	}
	c.take(1)
}

func (c *cutter) atWordStart() bool {
	return len(c.piece) == 0 || strings.IndexByte(" \t", c.piece[len(c.piece)-1]) >= 0
}

func (c *cutter) atCommandEnd() bool {
	if c.rest[0] == '{' || c.rest[0] == '}' {
		return c.atWordStart() // else it is part of a word, such as ${name}
	}
	return strings.IndexByte(";&|()\n", c.rest[0]) >= 0
}

// noteHereDocument drops the redirection, which the parser could not read without its text.
func (c *cutter) noteHereDocument() {
	match := hereDocument().FindStringSubmatch(c.rest)
	if match == nil {
		c.take(len("<<"))
		return
	}
	c.delimiters = append(c.delimiters, strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(match[1]))
	c.rest = c.rest[len(match[0]):]
}

// skipHereDocuments skips nothing for a delimiter that never comes: that was a shift, as in $((1 << n)).
func (c *cutter) skipHereDocuments() {
	for _, delimiter := range c.delimiters {
		length := 0
		for line := range strings.Lines(c.rest) {
			length += len(line)
			if strings.Trim(line, "\t\n") == delimiter {
				c.rest = c.rest[length:]
				break
			}
		}
	}
	c.delimiters = nil
}
