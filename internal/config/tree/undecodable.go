package tree

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agentsh/agentsh/internal/files"
)

// A value with an undecodable byte parses, but is not what its author meant: a rule with one matches nothing.

// proseKeys have values that are only shown. An undecodable byte is as harmless there as in a comment.
// In any other value it is reported, and the file counts as it otherwise would: skipping it would lift its other rules.
var proseKeys = []string{"description", "label", "prompt", "ran", "reason"}

// UndecodableInTOML reports the values that hold such a byte, but for those of the proseKeys.
// It reads as far as the document's syntax is sound.
func UndecodableInTOML(path string, text []byte) error {
	if !bytes.Contains(text, []byte(files.Undecodable)) {
		return nil
	}
	found := undecodable{path: path}
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		found.inTOML(text, "", parser.Expression())
	}
	return errors.Join(found.faults...)
}

// UndecodableInJSON is UndecodableInTOML for JSON. It finds nothing in a document that does not parse.
func UndecodableInJSON(path string, text []byte) error {
	if !bytes.Contains(text, []byte(files.Undecodable)) {
		return nil
	}
	found := undecodable{path: path}
	if root, err := ParseJSON(path, text); err == nil {
		found.inJSON(root)
	}
	return errors.Join(found.faults...)
}

type undecodable struct {
	path   string
	faults []error
}

func (u *undecodable) wants(key string) bool {
	const mostReported = 10
	return len(u.faults) < mostReported && !slices.Contains(proseKeys, key)
}

func (u *undecodable) report(key string, line int) {
	err := fmt.Errorf("%q holds a character that cannot be read; type it again, and save the file as UTF-8", key)
	u.faults = append(u.faults, &files.Error{Path: u.path, Line: line, Err: err})
}

// inTOML walks the parser's own nodes, since a Node in a list has the line of the list's key.
func (u *undecodable) inTOML(text []byte, key string, node *unstable.Node) {
	switch node.Kind {
	case unstable.KeyValue:
		for parts := node.Key(); parts.Next(); {
			key = string(parts.Node().Data)
		}
		u.inTOML(text, key, node.Value())
	case unstable.String:
		start := int(node.Raw.Offset)
		at := bytes.Index(text[start:start+int(node.Raw.Length)], []byte(files.Undecodable))
		if at >= 0 && u.wants(key) {
			u.report(key, files.LineAt(text, start+at))
		}
	default:
		for children := node.Children(); children.Next(); {
			u.inTOML(text, key, children.Node())
		}
	}
}

func (u *undecodable) inJSON(node *Node) {
	var children []*Node
	switch value := node.Value.(type) {
	case string:
		if strings.Contains(value, files.Undecodable) && u.wants(node.Key) {
			u.report(node.Key, node.Line)
		}
	case List:
		children = value
	case Table:
		children = value
	}
	for _, child := range children {
		u.inJSON(child)
	}
}
