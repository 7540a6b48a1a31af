package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentsh/agentsh/internal/files"
)

var errTooDeep = errors.New("is nested more than 64 levels deep")

// ParseJSON reads one JSON value. Unlike json.Unmarshal it refuses a repeated
// key, where either reading would be a guess.
func ParseJSON(path string, text []byte) (*Node, error) {
	p := jsonParser{decoder: json.NewDecoder(bytes.NewReader(text)), lines: lineCounter{text: text}}
	root, err := p.value("", 0)
	if err == nil {
		if _, after := p.decoder.Token(); !errors.Is(after, io.EOF) {
			err = errors.New("has more text after the end of the JSON value")
		}
	}
	if err == nil {
		return root, nil
	}
	line := p.line()
	var syntax *json.SyntaxError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		line, err = files.LineAt(text, len(bytes.TrimSpace(text))), errors.New("ends before the JSON value is complete")
	case errors.As(err, &syntax) && errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax):
		// The token stream's offsets count from the current value; Unmarshal's from the start.
		line, err = files.LineAt(text, int(syntax.Offset)-1), syntax
	}
	return nil, syntaxError(path, text, line, err)
}

type jsonParser struct {
	decoder *json.Decoder
	lines   lineCounter
}

func (p *jsonParser) line() int { return p.lines.at(int(p.decoder.InputOffset())) }

func (p *jsonParser) value(key string, depth int) (*Node, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &Node{Key: key, Line: p.line(), Value: token}
	open, nests := token.(json.Delim)
	if !nests {
		return node, nil
	}
	if depth >= MaxDepth {
		return nil, errTooDeep
	}
	var children []*Node
	seen := map[string]bool{}
	for p.decoder.More() {
		if open == '{' {
			if token, err = p.decoder.Token(); err != nil {
				return nil, err
			}
			if key, _ = token.(string); seen[key] {
				return nil, fmt.Errorf("has the key %q twice", key)
			}
			seen[key] = true
		}
		child, err := p.value(key, depth+1)
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	node.Value = List(children)
	if open == '{' {
		node.Value = Table(children)
	}
	_, err = p.decoder.Token()
	return node, err
}

// lineCounter turns growing offsets into lines in one pass over the text.
type lineCounter struct {
	text           []byte
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	if offset > c.offset {
		c.breaks += bytes.Count(c.text[c.offset:offset], []byte("\n"))
		c.offset = offset
	}
	return c.breaks + 1
}
