//go:build !unix

package files

import (
	"errors"
	"io/fs"
	"time"
)

// Owned is false where ownership cannot be told, so nothing relies on it.
func Owned(fs.FileInfo) bool { return false }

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
