package names

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
)

// GivesOrders reports whether a terminal would obey a character, or turn the text around for it.
func GivesOrders(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// WriteJSON writes a value as one line that is safe to show. Go's encoder escapes only the controls of ASCII.
func WriteJSON(w io.Writer, value any) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var line []byte
	for _, r := range plain.String() {
		if r != '\n' && GivesOrders(r) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = append(line, string(r)...)
		}
	}
	_, err := w.Write(line)
	return err
}
