package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Clone makes to, which must not exist, a private file with the content of from.
// Where the file system can, the two share their blocks until one is changed.
func Clone(from, to string) error {
	if cloneAtOnce(from, to) {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	// On Linux this is copy_file_range, which clones.
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// Within reports whether the clean path is dir, or lies in it.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return found && dir != "" && (rest == "" || rest[0] == filepath.Separator)
}

// ID tells one file from all others.
type ID struct{ Device, Number uint64 }
