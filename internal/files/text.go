package files

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// Encoding is the way in which an editor saved a text.
type Encoding struct {
	wide    byteOrder // UTF-16 in this order; nil for UTF-8
	marked  bool
	newline string
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// ReadText returns a file as UTF-8 with plain line feeds, however it was saved.
func ReadText(path string) ([]byte, Encoding, error) {
	data, err := Read(path)
	if err != nil {
		return nil, Encoding{}, err
	}
	return Decode(path, data)
}

// Decode is ReadText for content already read; path is for messages.
func Decode(path string, data []byte) ([]byte, Encoding, error) {
	enc := Encoding{wide: wideOrder(data)}
	if enc.wide != nil {
		if len(data)%2 != 0 {
			return nil, enc, &Error{Path: path, Err: errors.New("is UTF-16 that ends in half a character")}
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = enc.wide.Uint16(data[2*i:])
		}
		data = []byte(string(utf16.Decode(units)))
	}
	data, enc.marked = bytes.CutPrefix(data, []byte(byteOrderMark))
	for _, newline := range []string{"\r\n", "\r"} {
		if bytes.Contains(data, []byte(newline)) {
			data = bytes.ReplaceAll(data, []byte(newline), []byte("\n"))
			if enc.newline == "" {
				enc.newline = newline
			}
		}
	}
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return nil, enc, &Error{path, LineAt(data, at), errors.New("is not UTF-8 or UTF-16 text; save the file as UTF-8")}
		}
		at += size
	}
	return data, enc, nil
}

// wideOrder knows UTF-16 by its mark, or by the zero byte of a first ASCII letter.
func wideOrder(data []byte) byteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

// Encode is the reverse of Decode.
func (e Encoding) Encode(text []byte) []byte {
	if e.newline != "" {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte(e.newline))
	}
	if e.marked {
		text = append([]byte(byteOrderMark), text...)
	}
	if e.wide == nil {
		return text
	}
	var data []byte
	for _, unit := range utf16.Encode([]rune(string(text))) {
		data = e.wide.AppendUint16(data, unit)
	}
	return data
}

// LineAt returns the number of the line that holds the byte at offset.
func LineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
