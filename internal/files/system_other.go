//go:build !unix

package files

import (
	"errors"
	"io/fs"
	"os"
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

// Blocks returns the bytes that a file takes on its disk, as far as that is known.
func Blocks(info fs.FileInfo) int64 { return info.Size() }

// OpenQuietly opens a file for reading.
func OpenQuietly(path string) (*os.File, error) { return OpenShared(path) }

func nextData(_ *os.File, from, size int64) (start, end int64) { return from, size }
