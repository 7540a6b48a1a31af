package places

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// A store is a private folder in the state folder. Where that cannot be written, as in a
// sandbox, a spare state folder in a temporary directory stands in.

// Temps returns the temporary directories: the one that the agent's shell started
// with, this process's own, which a sandbox may have set, and the system's.
func (d Dirs) Temps() []string {
	temps := []string{d.Temp()}
	for _, other := range []string{d.presentTemp, "/tmp"} {
		if filepath.IsAbs(other) && !slices.Contains(temps, other) {
			temps = append(temps, other)
		}
	}
	return temps
}

// IsTemp reports whether a folder is one of those, or another that all users share as they do /var/tmp.
func (d Dirs) IsTemp(dir string) bool {
	if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky != 0 {
		return true
	}
	return slices.ContainsFunc(slices.Concat(d.Temps(), d.innerTemps()), func(temp string) bool {
		return files.Same(temp, dir)
	})
}

// IsScratch reports whether a real path lies in a temporary directory. The files of a HOME that lies in one do not.
func (d Dirs) IsScratch(path string) bool {
	home := Real("", d.Home)
	return slices.ContainsFunc(d.Temps(), func(temp string) bool {
		temp = Real("", temp)
		isOfHome := files.Within(home, temp) && files.Within(path, home)
		return temp != "" && files.Within(path, temp) && !isOfHome
	})
}

// WriteInStore calls write with the store of that name, and with each of its stand-ins
// until one works. The error is the first.
func (d Dirs) WriteInStore(name string, write func(root string) error) error {
	try := func(state string) error {
		root := filepath.Join(state, name)
		if err := files.MakePrivate(root); err != nil {
			return err
		}
		return write(root)
	}
	first := errors.New("HOME is not set")
	if d.State != "" {
		first = try(d.State)
	}
	for _, temp := range d.Temps() {
		if first == nil {
			break
		}
		if spare, err := files.MakeSpare(temp, d.Home); err == nil && try(spare) == nil {
			d.pointTo(temp)
			return nil
		}
	}
	return files.Cause(first)
}

// Stores returns the store of that name and its stand-ins, as far as they exist, and
// why the one in the state folder cannot be used. Anyone could have made a stand-in's
// name, so one that is not private is passed over.
func (d Dirs) Stores(name string) (roots []string, problem error) {
	roots = []string{}
	if own := filepath.Join(d.State, name); d.State != "" {
		switch err := usable(own); {
		case err == nil:
			roots = append(roots, own)
		case !errors.Is(err, fs.ErrNotExist):
			problem = fmt.Errorf("what agentsh has kept cannot be used: %w; if only you have changed it, run: chmod -R u+rwX %s; chmod 700 %[2]s",
				err, names.Show(own))
		}
	}
	for _, temp := range slices.Concat(d.Temps(), d.innerTemps()) {
		spare := files.Spare(temp, d.Home)
		root := filepath.Join(spare, name)
		isListed := slices.ContainsFunc(roots, func(other string) bool { return files.Same(other, root) })
		if isPrivateSpare(spare) && usable(root) == nil && !isListed {
			roots = append(roots, root)
		}
	}
	return roots, problem
}

func isPrivateSpare(spare string) bool { return files.Private(filepath.Dir(spare), fs.ModeDir) == nil }

func usable(root string) error {
	if err := files.Private(root, fs.ModeDir); err != nil {
		return err
	}
	// The dot asks for the right to enter it too.
	dir, err := os.Open(root + string(filepath.Separator) + ".")
	if err != nil {
		return &files.Error{Path: root, Err: files.Cause(err)}
	}
	return dir.Close()
}

// CanWriteStore reports whether the store of that name in the state folder can be written. It makes that if it can.
func (d Dirs) CanWriteStore(name string) bool {
	root := filepath.Join(d.State, name)
	if d.State == "" || files.MakePrivate(root) != nil {
		return false
	}
	// A sandbox may deny what the modes allow.
	probe, err := os.CreateTemp(root, ".probe-")
	return err == nil && errors.Join(probe.Close(), os.Remove(probe.Name())) == nil
}
