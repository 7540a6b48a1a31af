package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Clone makes to, which must not exist, a private file with the content of from. Where
// the file system can, the two share their blocks until one is changed. Holes stay holes.
func Clone(from, to string) error {
	if ShareBlocks(from, to) {
		return nil
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(CopyInto(target, from), target.Close())
}

// CopyInto gives an empty file the content of from, with its holes.
func CopyInto(target *os.File, from string) error {
	source, err := OpenQuietly(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if Blocks(info) >= info.Size() {
		_, err = io.Copy(target, source)
		return err
	}
	for start, end := nextData(source, 0, info.Size()); start < end; start, end = nextData(source, end, info.Size()) {
		if _, err := io.Copy(io.NewOffsetWriter(target, start), io.NewSectionReader(source, start, end-start)); err != nil {
			return err
		}
	}
	return target.Truncate(info.Size())
}

// Within reports whether the clean path is dir, or lies in it.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return found && dir != "" && (rest == "" || rest[0] == filepath.Separator)
}

// ID tells one file from all others.
type ID struct{ Device, Number uint64 }
