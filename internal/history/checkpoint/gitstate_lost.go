package checkpoint

import (
	"errors"
	"io"
	"os"

	"github.com/agentsh/agentsh/internal/history/gitstate"
)

// This file keeps the objects that no ref leads to any more, so that they outlast a `git gc`.

// keepLost gives up on more than a tenth of max_size. git's reflog has it too, for a while.
func (s *Store) keepLost(w *objectWriter, project Project, before, after *gitstate.State) Hash {
	list, err := gitstate.Lost(project.Path, w.deadline, before, after)
	if err != nil || list == "" {
		return Hash{}
	}
	temp := w.temp()
	defer os.Remove(temp)
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Hash{}
	}
	room := min(s.MaxSize/10, s.halfOfDisk(w.shelf)-w.shelf.used())
	limited := &limitedWriter{file, room}
	if errors.Join(gitstate.Pack(project.Path, w.deadline, list, limited), file.Close()) != nil {
		return Hash{}
	}
	pack := Entry{Name: packName, Kind: File}
	if pack.Object, pack.Size, err = w.putCopy(temp, nil); err != nil {
		return Hash{}
	}
	return w.putAll([]Entry{w.putText(listName, list), pack})
}

type limitedWriter struct {
	io.Writer
	left int64
}

func (w *limitedWriter) Write(data []byte) (int, error) {
	if w.left -= int64(len(data)); w.left < 0 {
		return 0, errNoRoom
	}
	return w.Writer.Write(data)
}

// Unpack gives a repository back the objects that it lost just before a checkpoint.
func (s *Store) Unpack(step *Step, root string) error {
	if step.Lost == (Hash{}) {
		return nil
	}
	reader, writer := io.Pipe()
	pack := s.listingOf(step, step.Lost).At(packName)
	go func() { _ = writer.CloseWithError(step.shelf.copyTo(writer, pack.Object)) }()
	defer reader.Close()
	return gitstate.Unpack(root, reader)
}

// hasLost reports whether a step's lost objects hold a version of a path, or of anything in it.
func (s *Store) hasLost(step *Step, path string) bool {
	if step.Lost == (Hash{}) {
		return false
	}
	list, isRead := s.listingOf(step, step.Lost).text(listName)
	return !isRead || gitstate.Names(list, path)
}
