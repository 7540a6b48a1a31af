package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/agentsh/agentsh/internal/files"
)

func openToList(path string) (*os.File, error) { return files.OpenShared(path) }

type openDir string

func openFolder(path string) (openDir, error) { return openDir(path), nil }

func (openDir) close() {}

func (d openDir) statusOf(name string) (status, error) {
	return statusOf(filepath.Join(string(d), name))
}

// statusOf has no change time, so it misses a change that keeps both the size and the time of writing.
func statusOf(path string) (status, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return status{}, err
	}
	data, _ := info.Sys().(*syscall.Win32FileAttributeData)
	now := status{kind: Skipped, mode: info.Mode() & files.ModeBits, size: info.Size(), changed: info.ModTime().UnixNano()}
	now.mark = stampOf(now.changed, now.size, int64(info.Mode()))
	now.stamp = stampOf(now.changed, now.size, data.CreationTime.Nanoseconds(), int64(data.FileAttributes))
	const inCloud = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_OPEN | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
	switch {
	case data.FileAttributes&inCloud != 0:
		now.kind = Placeholder
	case info.Mode().IsRegular():
		now.kind = File
	case info.Mode().Type() == fs.ModeSymlink:
		now.kind = Link
	case info.IsDir():
		now.kind = Folder
	}
	return now, nil
}
