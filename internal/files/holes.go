package files

import (
	"bytes"
	"errors"
	"os"
)

// HoleWriter fills an empty file, and leaves a hole for each block of zeros.
type HoleWriter struct {
	File   *os.File
	offset int64
}

var zeros [4096]byte

func (w *HoleWriter) Write(data []byte) (int, error) {
	start := 0
	flush := func(end int) error {
		_, err := w.File.WriteAt(data[start:end], w.offset+int64(start))
		return err
	}
	for at := 0; at < len(data); {
		toBoundary := len(zeros) - int((w.offset+int64(at))%int64(len(zeros)))
		block := data[at:min(at+toBoundary, len(data))]
		if bytes.Equal(block, zeros[:len(block)]) {
			if err := flush(at); err != nil {
				return start, err
			}
			start = at + len(block)
		}
		at += len(block)
	}
	if err := flush(len(data)); err != nil {
		return start, err
	}
	w.offset += int64(len(data))
	return len(data), nil
}

// Close gives the file its size, since it may end in a hole.
func (w *HoleWriter) Close() error { return errors.Join(w.File.Truncate(w.offset), w.File.Close()) }
