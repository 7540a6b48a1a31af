package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/shells"
)

// Planner works out the changes. It writes nothing.
type Planner struct{ Hooks }

// Change is what one file needs.
type Change struct {
	File
	Create, Delete bool
	// Top and End are the blocks that the file gets; both are empty for a removal.
	Top, End string
	// Moved: the file has its blocks already, but out of date or out of place.
	Moved bool
	// Obstacle, if not nil, is why the user must make the change by hand.
	Obstacle error

	before, after string
	from          origin
}

// ErrReadOnly is the Obstacle of a file that something else manages.
var ErrReadOnly = errors.New("is read-only")

// Plan returns the changes that install the blocks, or remove them. Once they
// are applied, it returns none.
func (p *Planner) Plan(remove bool) (changes []Change) {
	for _, file := range p.StartupFiles() {
		if change, needed := p.plan(file, remove || file.Unused); needed {
			changes = append(changes, change)
		}
	}
	return changes
}

func (p *Planner) lines(file File, position string) []string {
	return file.Shell.Lines(shells.Block{File: file.File, Top: position == top, Hook: p.Path(file.Shell), Home: p.Dirs.Home})[0]
}

// forms also knows the blocks of a file's other roles: people copy them between files.
func (p *Planner) forms(file File) forms {
	return func(position, hookWord string) (list [][]string) {
		for _, rc := range []bool{true, false} {
			list = append(list, file.Shell.Lines(shells.Block{File: shells.File{RC: rc}, Top: position == top, Word: hookWord})...)
		}
		return list
	}
}

func (p *Planner) plan(file File, remove bool) (c Change, needed bool) {
	c.File = file
	var topLines, endLines []string
	if !remove {
		topLines = p.lines(file, top)
		if !file.TopOnly {
			endLines = p.lines(file, end)
		}
		c.Top, c.End = block(top, topLines, nil, "\n"), block(end, endLines, nil, "\n")
	}
	data, err := files.ReadUpTo(file.Path, maxStartupFile)
	c.before, c.Create = string(data), errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && remove:
		return c, false
	case err != nil && !c.Create:
		c.Obstacle = errors.Unwrap(err)
		return c, true
	case strings.Contains(c.before, "\x00"):
		c.Obstacle = errors.New("is not text that a shell reads; it may be UTF-16")
		return c, !remove
	}
	original, from, hadBlocks, err := strip(c.before, p.forms(file))
	if err != nil {
		c.Obstacle = err
		return c, true
	}
	if c.Create {
		parent := files.ExistingParent(file.Path)
		from = origin{created: true, newFolders: strings.Count(strings.TrimPrefix(file.Path, parent), string(filepath.Separator)) - 1}
	}
	c.from, c.after = from, original
	if remove {
		// A link was made by the user, so what it leads to is theirs.
		_, notLink := os.Readlink(file.Path)
		c.Delete = from.created && original == "" && notLink != nil
	} else {
		c.after, c.Moved = dress(original, from, file.File, topLines, endLines), hadBlocks
	}
	if !files.Writable(file.Path) {
		c.Obstacle = ErrReadOnly
		// Whatever generates the file decides where the blocks stand.
		if !remove && hadBlocks && strings.Contains(c.before, closer(top)) && (file.TopOnly || strings.Contains(c.before, closer(end))) {
			return c, false
		}
	}
	return c, c.after != c.before
}

// Apply makes the change, unless the file has changed since it was planned.
func (p *Planner) Apply(c *Change) error {
	if now, _ := files.ReadUpTo(c.Path, maxStartupFile); string(now) != c.before {
		return &files.Error{Path: c.Path, Err: errors.New("has changed in the meantime; run the command again")}
	}
	if err := p.backUp(c); err != nil {
		return fmt.Errorf("%s stays as it is, since no copy of it could be kept: %w", c.Path, err)
	}
	if !c.Delete {
		return files.Rewrite(c.Path, []byte(c.after))
	}
	if err := os.Remove(c.Path); err != nil {
		return err
	}
	// Remove refuses a folder that is no longer empty.
	for dir, left := filepath.Dir(c.Path), c.from.newFolders; left > 0 && os.Remove(dir) == nil; left-- {
		dir = filepath.Dir(dir)
	}
	return nil
}

// Backups is the folder that holds each startup file as it was before agentsh first changed it.
func (p *Planner) Backups() string { return filepath.Join(p.Dirs.State, "backups") }

func (p *Planner) backUp(c *Change) error {
	backup := filepath.Join(p.Backups(), strings.TrimPrefix(strings.TrimPrefix(c.Path, p.Dirs.Home), filepath.VolumeName(c.Path)))
	if files.Exists(backup) || c.Create || c.Delete {
		return nil
	}
	if err := files.MakePrivate(filepath.Dir(backup)); err != nil {
		return err
	}
	return files.Write(backup, []byte(c.before), 0o600)
}
