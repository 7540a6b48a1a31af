package keep

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/agentsh/agentsh/internal/files"
)

// copier copies files, and keeps the names of one file together.
type copier struct {
	copies map[files.ID]string
}

// copy makes to, which must not exist, a copy of anything but a folder. It follows no link.
func (c *copier) copy(from, to string, info fs.FileInfo) error {
	switch info.Mode().Type() {
	case fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err == nil {
			err = os.Symlink(target, to)
		}
		if err == nil {
			files.SetLinkTime(to, info.ModTime())
			files.CopyOwner(to, info)
		}
		return err
	case fs.ModeNamedPipe:
		return errors.Join(files.MakeFIFO(to), files.CopyAttributes(to, info))
	}
	if first := c.copies[files.IDOf(info)]; first != "" && os.Link(first, to) == nil {
		return nil
	}
	if err := files.Clone(from, to); err != nil {
		_ = os.Remove(to)
		return err
	}
	return files.CopyAttributes(to, info)
}

// remember notes where the copy of a file with several names has ended up.
func (c *copier) remember(path string, info fs.FileInfo) {
	if files.Links(info) > 1 && info.Mode().IsRegular() {
		if c.copies == nil {
			c.copies = map[files.ID]string{}
		}
		c.copies[files.IDOf(info)] = path
	}
}

// identical reports whether two things that are no folders have the same kind, mode and content.
func identical(a, b string, infoA, infoB fs.FileInfo) bool {
	switch {
	case infoA.Mode() != infoB.Mode() || infoA.Size() != infoB.Size():
		return false
	case infoA.Mode().Type() == fs.ModeSymlink:
		targetA, _ := os.Readlink(a)
		targetB, _ := os.Readlink(b)
		return targetA == targetB
	case !infoA.Mode().IsRegular() || os.SameFile(infoA, infoB):
		return true
	}
	fileA, errA := files.OpenQuietly(a)
	if errA != nil {
		return false
	}
	defer fileA.Close()
	fileB, errB := files.OpenQuietly(b)
	if errB != nil {
		return false
	}
	defer fileB.Close()
	size := min(infoA.Size()+1, 64<<10)
	for bufA, bufB := make([]byte, size), make([]byte, size); errA == nil && errB == nil; {
		var n, m int
		n, errA = io.ReadFull(fileA, bufA)
		if m, errB = io.ReadFull(fileB, bufB); !bytes.Equal(bufA[:n], bufB[:m]) {
			return false
		}
	}
	return errors.Is(errA, errB) && (errors.Is(errA, io.EOF) || errors.Is(errA, io.ErrUnexpectedEOF))
}
