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
