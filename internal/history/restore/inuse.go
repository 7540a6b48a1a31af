package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// A program that has a file open goes on writing to it once it is replaced, and all of that is lost.

var errInUse = errors.New("open for writing")

func inUseBy(program string) error { return fmt.Errorf("%s has it %w", program, errInUse) }

const someProgram = "a program"

// answer is the system's to whether any program has a file open for writing.
type answer int

const (
	cannotTell answer = iota
	isIdle
	isWritten
)

// writers finds such programs. It asks the system about the one file where it can. Only for
// a name, or where it cannot, does it list what all processes have open, and then once.
type writers struct {
	mounts files.Mounts
	listed openFiles
}

func (w *writers) ask(path string, info fs.FileInfo) answer {
	switch {
	case !info.Mode().IsRegular():
		return isIdle
	case w.mounts.IsOnShare(path):
		return cannotTell
	}
	return askSystem(path)
}

// check returns an error that names the program, or nil if there is none.
func (w *writers) check(path string, info fs.FileInfo) error {
	answer := w.ask(path, info)
	if answer == isIdle {
		return nil
	}
	if w.listed == nil {
		w.listed = listOpenFiles()
	}
	switch program := w.listed.writerOf(path, info); {
	case program != "":
		return inUseBy(program)
	case answer == isWritten:
		return inUseBy(someProgram)
	}
	return nil
}

// checkAllIn is check for the files in a folder.
func (w *writers) checkAllIn(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Lstat(path)
		if err != nil {
			return nil
		}
		if err := w.check(path, info); err != nil {
			return fmt.Errorf("it holds %s: %w", names.Show(filepath.Base(path)), err)
		}
		return nil
	})
}

var errOwnOutput = errors.New("it takes this command's own output")

// unlessInUse returns the outcome of an item that nothing else stands in the way of.
func (p *planner) unlessInUse(it *Item) (Outcome, error) {
	it.writers = p.writers
	var err error
	switch {
	case it.now == nil:
	case isOwnOutput(it.now) && it.Wanted.Kind == Nothing:
		return LeftOut, errOwnOutput
	case isOwnOutput(it.now):
		return InUse, errOwnOutput
	case it.standsAsFolder() && it.Wanted.Kind == File:
		err = p.writers.checkAllIn(it.Path)
	default:
		err = p.writers.check(it.Path, it.now)
	}
	if err != nil {
		return InUse, err
	}
	return Restored, nil
}

// isOwnOutput is true after `agentsh rewind >log`.
func isOwnOutput(info fs.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && own.Mode().IsRegular() && os.SameFile(own, info) {
			return true
		}
	}
	return false
}

func outcomeOfFailure(err error) Outcome {
	if errors.Is(err, errInUse) {
		return InUse
	}
	return Failed
}
