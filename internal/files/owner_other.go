//go:build !unix

package files

import (
	"io/fs"
	"os"
)

// Owned is false where ownership cannot be told, so nothing relies on it.
func Owned(fs.FileInfo) bool { return false }

// MayWrite leaves the answer to the write itself.
func MayWrite(string) bool { return true }

func copyOwner(*os.File, fs.FileInfo) {}

// Links returns the number of a file's names, as far as that is known.
func Links(fs.FileInfo) int { return 1 }

func openToOthers(fs.FileInfo, fs.FileMode) bool { return false }
