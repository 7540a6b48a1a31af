package restore

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"

	"github.com/agentsh/agentsh/internal/files"
)

// askSystem opens the file for a moment in a way that admits no writer.
func askSystem(path string) answer {
	file, err := files.OpenSharing(path, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE)
	switch {
	case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
		return isWritten
	case err != nil:
		return cannotTell
	}
	_ = file.Close()
	return isIdle
}

// openFiles names no program here.
type openFiles map[string]string

func listOpenFiles() openFiles { return openFiles{} }

func (openFiles) writerOf(string, fs.FileInfo) string { return "" }
