package keep

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// trimGrown cuts each kept file that a program has gone on writing back to its recorded
// size. It is parted from that program, or else the store would grow without end.
func (s *Store) trimGrown(root string, list []slot, deadline time.Time) (finished bool) {
	for _, slot := range list {
		const quickToRead = 256 << 10
		info, err := os.Stat(filepath.Join(slot.folder, manifestName))
		switch {
		case isPast(deadline) || err == nil && !deadline.IsZero() && info.Size() > quickToRead:
			return false
		case err != nil:
			continue
		}
		e, err := slot.read()
		if err != nil {
			continue
		}
		copies := e.copies()
		for path, f := range readManifest(slot.folder) {
			if kept := copies.of(path); f.size >= 0 && kept != "" && hasGrown(kept, f.size) && !trim(root, kept, f, deadline) {
				return false
			}
		}
	}
	return true
}

// trim reports false if it is too slow for the deadline.
func trim(root, kept string, f fact, deadline time.Time) bool {
	const quickToCopy = 8 << 20
	if !deadline.IsZero() && f.size > quickToCopy {
		return false
	}
	// Cutting the file itself would pull it from under the program. With no room for a copy, it is let go.
	if f.size > files.Room(root) || files.Replace(kept, func(temp string) error { return copyStart(kept, temp, f.size) }) != nil {
		_ = os.Remove(kept)
	}
	_ = os.Chtimes(kept, time.Time{}, time.Unix(0, f.mtime))
	return true
}

func copyStart(from, to string, size int64) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(target, source, size)
	return errors.Join(err, target.Close(), files.CopyAttributes(to, info))
}
