package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// sweeper deletes in two goes. Renaming is quick, and freeing the blocks is not.
type sweeper struct {
	shelf shelf
	// isLocked is false on a file system without locks, where a command may be recording.
	isLocked bool
	toFree   map[Hash]Reason
}

const hiddenPrefix = "gone-"

// hide moves the files of a folder into tmp, and takes them out of sizes. The error is for one that stays.
func (s sweeper) hide(folder string, sizes map[Hash]int64, isNeeded func(Hash) bool) (failure error) {
	for h := range sizes {
		path := s.shelf.path(folder, h.String())
		_, isFreed := s.toFree[h]
		if isNeeded(h) || (!isFreed && s.mayBeInTheMaking(path)) {
			continue
		}
		hidden := s.shelf.path("tmp", hiddenPrefix+folder+h.String())
		err := os.Rename(path, hidden)
		if err != nil {
			err = os.Remove(path)
		}
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			delete(sizes, h)
			continue
		}
		failure = fmt.Errorf("files in %s could not be deleted: %w", names.Show(s.shelf.path(folder)), files.Cause(err))
	}
	return failure
}

func (s sweeper) mayBeInTheMaking(path string) bool {
	const longestRecording = 5 * time.Second
	return !s.isLocked && !isOlder(path, longestRecording)
}

// delete also takes what killed commands have left.
func (s sweeper) delete(garbage []fs.DirEntry) (err error) {
	for _, entry := range garbage {
		path := s.shelf.path("tmp", entry.Name())
		if strings.HasPrefix(entry.Name(), hiddenPrefix) || !s.mayBeInTheMaking(path) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	hints, _ := os.ReadDir(s.shelf.path("hints"))
	for _, entry := range hints {
		if path := s.shelf.path("hints", entry.Name()); isOlder(path, 7*day) {
			_ = os.Remove(path)
		}
	}
	return err
}

func isOlder(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > age
}
