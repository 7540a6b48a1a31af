// Package files reads without ever blocking and writes without ever tearing.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/agentsh/agentsh/internal/ui/names"
)

// MaxSize is the size of the largest file that Read accepts.
const MaxSize = 1 << 20

// Error is a fault in a file, at a line if Line is not zero.
type Error struct {
	Path string
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %v", names.Show(e.Path), e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", names.Show(e.Path), e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Cause strips the operation and path that package os puts before a cause.
func Cause(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err
	}
	var linkErr *os.LinkError
	if errors.As(err, &linkErr) {
		return linkErr.Err
	}
	return err
}

// Regular describes the regular file at path, and refuses anything else. Only
// a name that is absent gives fs.ErrNotExist: a dangling link is a fault.
func Regular(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if target, linkErr := os.Readlink(path); linkErr == nil {
			err = fmt.Errorf("is a link to %s, which does not exist", target)
		}
	case err != nil:
	case info.IsDir():
		err = errors.New("is a directory, not a file")
	case !info.Mode().IsRegular():
		err = errors.New("is a pipe, socket or device, not a regular file")
	default:
		return info, nil
	}
	return nil, &Error{Path: path, Err: Cause(err)}
}

// Read returns the content of the regular file at path, of at most MaxSize bytes.
func Read(path string) ([]byte, error) { return ReadUpTo(path, MaxSize) }

// ReadUpTo is Read with another limit.
func ReadUpTo(path string, limit int64) ([]byte, error) {
	info, err := Regular(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, &Error{Path: path, Err: fmt.Errorf("has %d bytes, more than the limit of %d", info.Size(), limit)}
	}
	data, err := readAll(path, info.Size())
	if err != nil {
		return nil, &Error{Path: path, Err: Cause(err)}
	}
	return data, nil
}

// readAll is os.ReadFile that stands in the way of no rename.
func readAll(path string, about int64) ([]byte, error) {
	file, err := OpenShared(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, about+bytes.MinRead))
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}

// Exists reports whether there is anything of that name, a dangling link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Head returns the first bytes of a regular file, and nothing for anything else.
func Head(path string, size int) []byte { return part(path, size, func(int64) int64 { return 0 }) }

// Tail is Head for the last bytes.
func Tail(path string, size int) []byte {
	return part(path, size, func(whole int64) int64 { return max(0, whole-int64(size)) })
}

func part(path string, size int, offset func(whole int64) int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := OpenShared(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, min(int64(size), info.Size()))
	n, _ := file.ReadAt(data, offset(info.Size()))
	return data[:n]
}
