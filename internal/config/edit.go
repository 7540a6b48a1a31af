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
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/files"
)

// SetAutoUpdate records update.auto in the folder's config.toml, and leaves
// the rest of the file, comments included, as it is.
func SetAutoUpdate(dir string, on bool) error {
	if dir == "" {
		return errors.New("there is no configuration folder, because HOME is not set")
	}
	path := filepath.Join(dir, FileName)
	data, err := files.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := tree.ParseTOML(path, files.Decode(data)); err != nil {
		return err
	}
	edited := withAuto(data, strconv.FormatBool(on))
	if root, err := tree.ParseTOML(path, files.Decode(edited)); err != nil || autoOf(root) != on || !files.Writable(path) {
		return fmt.Errorf("cannot edit %s; set auto = %t under [update] by hand", path, on)
	}
	return files.Rewrite(path, edited)
}

// splice puts ASCII text in the place of the characters from one index to another.
type splice struct {
	from, to int
	text     string
}

// withAuto changes no byte but those of the setting.
func withAuto(data []byte, value string) []byte {
	// In UTF-16, a zero byte stands before or after each ASCII one.
	width, low := 1, 0
	if zero := bytes.IndexByte(data, 0); zero >= 0 {
		width, low = 2, 1-zero%2
	}
	outline := outlineOf(data, width, low)
	s := spliceFor(outline, value)
	if bytes.Contains(outline, []byte("\r\n")) {
		s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
	}
	added := make([]byte, len(s.text)*width)
	for i := range len(s.text) {
		added[i*width+low] = s.text[i]
	}
	return slices.Concat(data[:s.from*width], added, data[s.to*width:])
}

// outlineOf has one ASCII byte for each unit of the file, so that an index in it is one in the file.
func outlineOf(data []byte, width, low int) []byte {
	outline := make([]byte, len(data)/width)
	inMark := true
	for i := range outline {
		c := data[i*width+low]
		isASCII := c < utf8.RuneSelf && (width == 1 || data[i*width+1-low] == 0)
		switch inMark = inMark && !isASCII; {
		case inMark:
			c = ' '
		case !isASCII:
			c = 'x'
		case c == '\r' && !bytes.ContainsRune(data, '\n'):
			c = '\n'
		}
		outline[i] = c
	}
	return outline
}

func autoOf(root *tree.Node) any {
	var r tree.Reader
	if auto := r.Table(r.Table(root).Get("update")).Get("auto"); auto != nil {
		return auto.Value
	}
	return nil
}

// spliceFor replaces the value, or adds it in the style that the file uses for
// the update table: a header, dotted keys or an inline table.
func spliceFor(text []byte, value string) splice {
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
			at, addition = start, "update.auto = "+value+"\n"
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
	return splice{at, at, addition}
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
	return from + len(bytes.TrimSuffix(line, []byte("\r")))
}

// replaceFlag replaces the bare or quoted word after the key that ends at keyEnd.
func replaceFlag(text []byte, keyEnd int, value string) splice {
	from := bytes.TrimLeft(text[keyEnd:], " \t=")
	rest := bytes.TrimLeftFunc(from, func(c rune) bool { return !strings.ContainsRune(" \t\r\n,}#", c) })
	return splice{len(text) - len(from), len(text) - len(rest), value}
}
