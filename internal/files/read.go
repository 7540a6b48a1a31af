// Package files reads without ever blocking and writes without ever tearing.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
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
		return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Cause strips the operation and path that package os puts before a cause.
func Cause(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err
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
	case info.Size() > MaxSize:
		err = fmt.Errorf("has %d bytes, more than the limit of %d", info.Size(), MaxSize)
	default:
		return info, nil
	}
	return nil, &Error{Path: path, Err: Cause(err)}
}

// Read returns the content of the regular file at path.
func Read(path string) ([]byte, error) {
	info, err := Regular(path)
	if err != nil {
		return nil, err
	}
	data, err := Head(path, make([]byte, info.Size()))
	if err != nil {
		return nil, &Error{Path: path, Err: err}
	}
	return data, nil
}

// Head fills buf from the start of the file, and returns the part filled. It
// avoids os.File, whose first use starts a poller that a shell would wait for.
func Head(path string, buf []byte) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	filled := 0
	for filled < len(buf) {
		n, err := syscall.Read(fd, buf[filled:])
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if n == 0 {
			break
		}
		filled += n
	}
	return buf[:filled], nil
}
