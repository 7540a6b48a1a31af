// Package tree holds a JSON or TOML document with its line numbers, so that
// every complaint about a value can say where it stands.
package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// MaxDepth is the deepest nesting of lists and tables that a document may have.
const MaxDepth = 64

// Node is a value: a string, bool, float64, List or Table, or nil for null.
type Node struct {
	Key   string // of the nearest table entry
	Line  int
	Value any
}

// List is an array's items.
type List []*Node

// Table is an object's entries, in the order written.
type Table []*Node

// Get returns the entry called key, or nil.
func (t Table) Get(key string) *Node {
	for _, entry := range t {
		if entry.Key == key {
			return entry
		}
	}
	return nil
}

// Reader takes typed values out of nodes and remembers the faults, so
// that callers read straight through and check Err once. A nil node, which is
// an absent key, gives the zero value.
type Reader struct {
	Path string
	Err  error

	// unknown are the keys that have been reported.
	unknown []*Node
}

// Fail records a fault at the node, unless there is one already: later ones may only follow from that.
func (r *Reader) Fail(at *Node, format string, args ...any) {
	if r.Err == nil {
		r.Err = &files.Error{Path: r.Path, Line: at.Line, Err: fmt.Errorf(format, args...)}
	}
}

// failUnknown records an unknown key beside the other faults, so that all can be mended at once.
func (r *Reader) failUnknown(entry *Node, keys []string) {
	const mostReported = 50
	if len(r.unknown) == mostReported || slices.Contains(r.unknown, entry) {
		return
	}
	r.unknown = append(r.unknown, entry)
	r.Err = errors.Join(r.Err, &files.Error{Path: r.Path, Line: entry.Line, Err: names.Unknown("key", entry.Key, keys)})
}

func typed[T any](r *Reader, n *Node, want string) (value T) {
	if n == nil {
		return value
	}
	value, ok := n.Value.(T)
	if !ok {
		subject := "the file"
		if n.Key != "" {
			subject = fmt.Sprintf("%q", n.Key)
		}
		r.Fail(n, "%s needs %s here, not %s", subject, want, describe(n.Value))
	}
	return value
}

func describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return "a string"
	case bool:
		return "true or false"
	case float64:
		return "a number"
	case List:
		return "a list"
	case Table:
		return "a table of keys"
	}
	return "a date or time"
}

// Bool reads true or false.
func (r *Reader) Bool(n *Node) bool { return typed[bool](r, n, "true or false, without quotes,") }

// List reads an array.
func (r *Reader) List(n *Node) List { return typed[List](r, n, "a list") }

// String reads a string that a shell can hold.
func (r *Reader) String(n *Node) string {
	text := typed[string](r, n, "a string")
	if strings.IndexByte(text, 0) >= 0 {
		r.Fail(n, "%q holds a NUL character", n.Key)
	}
	return text
}

// Word reads a string that is not blank, without the spaces around it.
func (r *Reader) Word(n *Node) string {
	word := strings.TrimSpace(r.String(n))
	if n != nil && word == "" {
		r.Fail(n, "%q is empty", n.Key)
	}
	return word
}

// Items reads a list, and takes a lone string for a list of one.
func (r *Reader) Items(n *Node) List {
	if n != nil {
		if _, lone := n.Value.(string); lone {
			return List{n}
		}
	}
	return r.List(n)
}

// Words reads each of Items as a Word.
func (r *Reader) Words(n *Node) (words []string) {
	for _, item := range r.Items(n) {
		words = append(words, r.Word(item))
	}
	return words
}

// Int reads a whole number between low and high.
func (r *Reader) Int(n *Node, low, high int) int {
	number := typed[float64](r, n, "a number")
	if n != nil && (number < float64(low) || number > float64(high) || number != float64(int(number))) {
		r.Fail(n, "%q needs a whole number from %d to %d", n.Key, low, high)
		return low
	}
	return int(number)
}

// Table reads a table. If keys are given, it may have no others.
func (r *Reader) Table(n *Node, keys ...string) Table {
	table := typed[Table](r, n, "a table of keys")
	for _, entry := range table {
		if keys != nil && !slices.Contains(keys, entry.Key) {
			r.failUnknown(entry, keys)
		}
	}
	return table
}

// Need returns the entry of the table at parent that must be there.
func (r *Reader) Need(parent *Node, key string) *Node {
	entry := r.Table(parent).Get(key)
	if entry == nil && parent != nil {
		r.Fail(parent, "%q is missing", key)
	}
	return entry
}

// syntaxError adds a hint where a line that was pasted from a web page or a word
// processor looks right, and the parser would name only a stray byte.
func syntaxError(path string, text []byte, line int, err error) error {
	if lines := strings.Split(string(text), "\n"); 0 < line && line <= len(lines) && strings.ContainsAny(lines[line-1], "\u00a0\u200b“”‘’") {
		err = fmt.Errorf("%w; the line has a no-break space or typographic quotes, so type it again", err)
	}
	return &files.Error{Path: path, Line: line, Err: err}
}
