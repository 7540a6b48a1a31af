package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/tree"
)

// SetAutoUpdate records update.auto in the folder's config.toml, and leaves
// the rest of the file, comments included, as it is.
func SetAutoUpdate(dir string, on bool) error {
	if dir == "" {
		return errors.New("there is no configuration folder, because HOME is not set")
	}
	path := filepath.Join(dir, FileName)
	text, encoding, err := files.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := tree.ParseTOML(path, text); err != nil {
		return err
	}
	edited := withAuto(text, strconv.FormatBool(on))
	if root, err := tree.ParseTOML(path, edited); err != nil || autoOf(root) != on || !files.Writable(path) {
		return fmt.Errorf("cannot edit %s; set auto = %t under [update] by hand", path, on)
	}
	return files.Rewrite(path, encoding.Encode(edited))
}

func autoOf(root *tree.Node) any {
	var r tree.Reader
	if auto := r.Table(r.Table(root).Get("update")).Get("auto"); auto != nil {
		return auto.Value
	}
	return nil
}

// withAuto replaces the value, or adds it in the style that the file uses for
// the update table: a header, dotted keys or an inline table.
func withAuto(text []byte, value string) []byte {
	at, addition := len(text), "[update]\nauto = "+value+"\n"
	if len(text) > 0 {
		addition = "\n" + addition
	}
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		expression := parser.Expression()
		key, start, end := keyOf(expression)
		switch {
		case expression.Kind != unstable.KeyValue:
			if table = key + "."; key == "update" {
				at, addition = endOfLine(text, end), "\nauto = "+value
			}
		case table+key == "update.auto":
			return replaceFlag(text, end, value)
		case table == "" && strings.HasPrefix(key, "update."):
			at, addition = bytes.LastIndexByte(text[:start], '\n')+1, "update.auto = "+value+"\n"
		case table == "" && key == "update" && expression.Value().Kind == unstable.InlineTable:
			at, addition = end+bytes.IndexByte(text[end:], '{')+1, " auto = "+value+" "
			for entries := expression.Value().Children(); entries.Next(); {
				if key, _, end := keyOf(entries.Node()); key == "auto" {
					return replaceFlag(text, end, value)
				}
				addition = " auto = " + value + ","
			}
		}
	}
	return slices.Concat(text[:at], []byte(addition), text[at:])
}

func keyOf(expression *unstable.Node) (key string, start, end int) {
	var parts []string
	for it := expression.Key(); it.Next(); {
		raw := it.Node().Raw
		if end = int(raw.Offset + raw.Length); parts == nil {
			start = int(raw.Offset)
		}
		parts = append(parts, string(it.Node().Data))
	}
	return strings.Join(parts, "."), start, end
}

func endOfLine(text []byte, from int) int {
	line, _, _ := bytes.Cut(text[from:], []byte("\n"))
	return from + len(line)
}

// replaceFlag replaces the bare or quoted word after the key that ends at keyEnd.
func replaceFlag(text []byte, keyEnd int, value string) []byte {
	from := bytes.TrimLeft(text[keyEnd:], " \t=")
	rest := bytes.TrimLeftFunc(from, func(c rune) bool { return !strings.ContainsRune(" \t\n,}#", c) })
	return slices.Concat(text[:len(text)-len(from)], []byte(value), rest)
}
