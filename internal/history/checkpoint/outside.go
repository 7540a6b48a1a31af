package checkpoint

import (
	"errors"
	"io/fs"
	"syscall"
	"time"
)

// This file lets files outside every project be judged by the same rules as those in one.

// Status is what one lstat tells of a path.
type Status struct {
	Kind Kind
	Mode fs.FileMode
	Size int64
	// Stamp differs once the file has changed. It is 0 for one that is Absent or Unreadable.
	Stamp   uint64
	Changed time.Time
}

// StatusOf follows no link at the path's end.
func StatusOf(path string) Status {
	now, err := statusOf(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return Status{Kind: Absent}
	case err != nil:
		return Status{Kind: Unreadable}
	}
	return Status{now.kind, now.mode, now.size, now.stamp, time.Unix(0, now.changed)}
}

// Ends reports whether a step is among those that have come to their end.
func (e Ending) Ends(step *Step) bool { return e.ends(step) }
