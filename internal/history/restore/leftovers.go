package restore

import (
	"os"
	"path/filepath"

	"github.com/agentsh/agentsh/internal/files"
)

// sweep deletes the half-written files that a killed restore has left in a folder. Restores take turns.
func sweep(dir string) {
	for _, name := range namesIn(dir) {
		if files.IsTemp(name) {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

func namesIn(dir string) []string {
	folder, err := files.OpenShared(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	list, _ := folder.Readdirnames(0)
	return list
}
