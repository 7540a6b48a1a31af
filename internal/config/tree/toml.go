package tree

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agentsh/agentsh/internal/files"
)

// ParseTOML reads a TOML document.
func ParseTOML(path string, text []byte) (*Node, error) {
	lines, deepLine := keyLines(text)
	if deepLine > 0 {
		return nil, &files.Error{Path: path, Line: deepLine, Err: errTooDeep}
	}
	document := map[string]any{}
	if err := toml.Unmarshal(text, &document); err != nil {
		line := 0
		if located := new(toml.DecodeError); errors.As(err, &located) {
			line, _ = located.Position()
		}
		return nil, syntaxError(path, text, line, errors.New(strings.TrimPrefix(err.Error(), "toml: ")))
	}
	return fromTOML(document, "", "", 1, lines), nil
}

// SalvageTOML is ParseTOML that also returns what can be read of a bad document,
// by leaving out the lines that the parser rejects. That may be nil.
func SalvageTOML(path string, text []byte) (*Node, error) {
	root, first := ParseTOML(path, text)
	const mostLines = 8
	lines := bytes.SplitAfter(text, []byte("\n"))
	var bad *files.Error
	for err, left := first, mostLines; left > 0 && errors.As(err, &bad) && 0 < bad.Line && bad.Line <= len(lines); left-- {
		lines[bad.Line-1] = []byte("\n")
		root, err = ParseTOML(path, bytes.Join(lines, nil))
	}
	return root, first
}

func fromTOML(value any, key, path string, line int, lines map[string]int) *Node {
	node := &Node{Key: key, Line: cmp.Or(lines[path], line), Value: value}
	switch value := value.(type) {
	case int64:
		node.Value = float64(value)
	case []any:
		list := make(List, len(value))
		for i, item := range value {
			list[i] = fromTOML(item, key, path, node.Line, lines)
		}
		node.Value = list
	case map[string]any:
		table := make(Table, 0, len(value))
		for key, item := range value {
			table = append(table, fromTOML(item, key, path+"\x00"+key, node.Line, lines))
		}
		slices.SortFunc(table, func(a, b *Node) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Key, b.Key)) })
		node.Value = table
	}
	return node
}

// keyLines maps each key's path to the line that first names it. It stops at
// the first expression that is too deep, and returns that line.
func keyLines(text []byte) (lines map[string]int, deepLine int) {
	lines = map[string]int{}
	counter := lineCounter{text: text}
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		expression, path := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			path = table
		}
		for key := expression.Key(); key.Next(); {
			path += "\x00" + string(key.Node().Data)
			line := counter.at(int(key.Node().Raw.Offset))
			if strings.Count(path, "\x00") > MaxDepth {
				return nil, line
			}
			lines[path] = cmp.Or(lines[path], line)
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		} else if deeper(expression.Value(), MaxDepth) {
			return nil, lines[path]
		}
	}
	return lines, 0
}

func deeper(node *unstable.Node, limit int) bool {
	for children := node.Children(); children.Next(); {
		if limit == 0 || deeper(children.Node(), limit-1) {
			return true
		}
	}
	return false
}
