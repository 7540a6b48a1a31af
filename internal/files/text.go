package files

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ByteOrderMark is what some editors put at the start of a UTF-8 file.
const ByteOrderMark = "\uFEFF"

// Encoding is the way in which an editor saved a text.
type Encoding struct {
	codec   encoding.Encoding
	newline string
}

// ReadText returns a file as UTF-8 with plain line feeds, however it was saved.
func ReadText(path string) ([]byte, Encoding, error) {
	data, err := Read(path)
	if err != nil {
		return nil, Encoding{codec: unicode.UTF8}, err
	}
	return Decode(path, data)
}

// Decode is ReadText for content already read; path is for messages.
func Decode(path string, data []byte) (text []byte, enc Encoding, err error) {
	enc.codec = codecOf(data)
	notText := errors.New("is not UTF-8 or UTF-16 text; save the file as UTF-8")
	// A decoder would put U+FFFD in the place of what it cannot read.
	if enc.codec == unicode.UTF8 || enc.codec == unicode.UTF8BOM {
		if _, valid, err := transform.Bytes(encoding.UTF8Validator, data); err != nil {
			return nil, enc, &Error{path, LineAt(data, valid), notText}
		}
	} else if len(data)%2 != 0 {
		return nil, enc, &Error{Path: path, Err: errors.New("is UTF-16 that ends in half a character")}
	}
	if text, err = enc.codec.NewDecoder().Bytes(data); err != nil {
		return nil, enc, &Error{Path: path, Err: err}
	}
	for _, newline := range []string{"\r\n", "\r"} {
		if enc.newline == "" && bytes.Contains(text, []byte(newline)) {
			enc.newline = newline
		}
		text = bytes.ReplaceAll(text, []byte(newline), []byte("\n"))
	}
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, enc, &Error{path, LineAt(text, at), notText}
	}
	return text, enc, nil
}

// codecOf goes by the byte-order mark, so that Encode can write it again.
// UTF-16 without one shows in the zero byte of a first ASCII letter.
func codecOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte(ByteOrderMark)):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF8
}

// Encode is the reverse of Decode.
func (e Encoding) Encode(text []byte) []byte {
	if e.newline != "" {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte(e.newline))
	}
	// These encodings can write every character.
	data, _ := e.codec.NewEncoder().Bytes(text)
	return data
}

// LineAt returns the number of the line that holds the byte at offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
