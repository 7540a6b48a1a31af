//go:build !unix

package files

import (
	"errors"
	"io/fs"
	"runtime"
	"time"
)

// Owned trusts Windows, where a user's folders are private by the access lists that they inherit.
func Owned(fs.FileInfo) bool { return runtime.GOOS == "windows" }

// MayWrite leaves the answer to the write itself.
func MayWrite(string) bool { return true }

// CopyOwner does nothing here.
func CopyOwner(string, fs.FileInfo) {}

// IDOf is never needed here, since every file has one name.
func IDOf(fs.FileInfo) ID { return ID{} }

// SetLinkTime does nothing here.
func SetLinkTime(string, time.Time) {}

// MakeFIFO fails here.
func MakeFIFO(string) error { return errors.ErrUnsupported }

// Space fails here.
func Space(string) (free, total int64, err error) { return 0, 0, errors.ErrUnsupported }

// Links returns the number of a file's names, as far as that is known.
func Links(fs.FileInfo) int { return 1 }

func openToOthers(fs.FileInfo, fs.FileMode) bool { return false }
