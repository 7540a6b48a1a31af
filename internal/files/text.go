package files

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ByteOrderMark is what some editors put at the start of a UTF-8 file.
const ByteOrderMark = "\uFEFF"

// ReadText returns a file as UTF-8 with plain line feeds, however it was saved.
func ReadText(path string) ([]byte, error) {
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	return Decode(data), nil
}

// Undecodable stands in decoded text for a byte that was no text.
const Undecodable = "\uFFFD"

// Decode is ReadText for content already read. A byte that is no text becomes Undecodable,
// so that a comment in an old code page costs no rule.
func Decode(data []byte) []byte {
	// After the mark of UTF-8, BOMOverride alone would pass such a byte on.
	text, _, _ := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder()), data)
	// No setting holds a NUL. UTF-16 without a mark has one beside each letter.
	text = bytes.ReplaceAll(text, []byte{0}, nil)
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
}

// LineAt returns the number of the line that holds the byte at offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
