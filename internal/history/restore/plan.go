package restore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentsh/agentsh/internal/files"
)

// planner looks at the disk, and changes nothing.
type planner struct {
	items map[string]*Item
	// leaving are the paths that are to go, by their folded spelling.
	leaving map[string]string
	// looked has what stands at each path so far, which is nil for nothing.
	looked map[string]fs.FileInfo
	// replacesNothing is for a restore into another folder.
	replacesNothing bool
	mounts          files.Mounts
	writers         *writers
}

// NewPlan gives each wish an outcome. Of two wishes for one path, the first counts.
func NewPlan(wishes []Item) *Plan { return (&planner{}).plan(withCompanions(wishes)) }

// NewExport is NewPlan for paths in another folder, where nothing is replaced.
func NewExport(wishes []Item) *Plan { return (&planner{replacesNothing: true}).plan(wishes) }

func (p *planner) plan(wishes []Item) *Plan {
	p.items = map[string]*Item{}
	p.leaving = map[string]string{}
	p.looked = map[string]fs.FileInfo{}
	p.mounts = files.ReadMounts()
	p.writers = &writers{mounts: p.mounts}
	var list, inGit []*Item
	for _, wish := range wishes {
		switch {
		case wish.Wanted.Kind == InGit:
			wish.Outcome = Restored
			inGit = append(inGit, &wish)
		case p.items[wish.Path] == nil:
			p.items[wish.Path] = &wish
			list = append(list, &wish)
		}
	}
	for _, it := range list {
		if it.Outcome == Undecided && it.Wanted.Kind == Nothing {
			p.leaving[files.Fold(it.Path)] = it.Path
		}
	}
	sortByPath(list)
	for _, it := range list {
		if it.Outcome == Undecided {
			it.Outcome, it.Why = p.decide(it)
		}
	}
	p.holdBackDatabases(list)
	// Whether a folder can go depends on what it holds.
	for _, it := range slices.Backward(list) {
		isFolderToGo := it.Outcome == Restored && it.Wanted.Kind == Nothing && it.standsAsFolder()
		if isFolderToGo && !p.becomesEmpty(it.Path) {
			it.Outcome, it.Why = LeftOut, errNotEmpty
		}
	}
	for _, it := range slices.Clone(list) {
		if it.Outcome == Restored && it.Wanted.Kind != Nothing {
			list = append(list, p.foldersFor(it)...)
		}
	}
	sortByPath(list)
	return &Plan{Items: append(list, inGit...)}
}

func sortByPath(items []*Item) {
	// With the separator as the least of all bytes, nothing comes between a folder and what it holds.
	keys := make(map[*Item]string, len(items))
	for _, it := range items {
		keys[it] = strings.ReplaceAll(it.Path, string(filepath.Separator), "\x00")
	}
	slices.SortFunc(items, func(a, b *Item) int { return strings.Compare(keys[a], keys[b]) })
}

var (
	errInTheWay = errors.New("something else of that name is there already")
	errNotEmpty = errors.New("it holds files that stay")
)

func (p *planner) decide(it *Item) (Outcome, error) {
	if mount := p.mountInTheWay(it); mount != "" {
		return stopAt(mount, it)
	}
	var err error
	if it.now, err = p.look(it.Path); err != nil {
		return Failed, err
	}
	switch {
	case p.isAlreadySo(it):
		return AlreadySo, nil
	case p.replacesNothing && it.now != nil:
		return InConflict, errInTheWay
	case it.Wanted.Kind != File:
		return p.unlessInUse(it)
	}
	switch err := it.Wanted.Content.Check(); {
	case errors.Is(err, ErrNotKept):
		return NotRecorded, err
	case err != nil:
		return Damaged, err
	}
	return p.unlessInUse(it)
}

func (p *planner) isAlreadySo(it *Item) bool {
	switch it.Wanted.Kind {
	case Nothing:
		return it.now == nil
	case Folder:
		takesAnyMode := it.Wanted.AnyMode || p.replacesNothing
		return it.standsAsFolder() && (takesAnyMode || it.now.Mode()&files.ModeBits == it.Wanted.Mode)
	}
	return it.now != nil && !it.now.IsDir() && it.Wanted.Content.Matches(it.Path, it.now)
}

// look follows no link on the way: each part of a wish's path was a folder when its version was stored.
func (p *planner) look(path string) (fs.FileInfo, error) {
	if info, known := p.looked[path]; known {
		return info, nil
	}
	if dir := filepath.Dir(path); dir != path {
		if above, err := p.look(dir); err != nil || above == nil || !above.IsDir() {
			return nil, err
		}
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	case err != nil:
		return nil, err
	case p.leavesUnderAnotherSpelling(path, info):
		info = nil
	}
	p.looked[path] = info
	return info, nil
}

// leavesUnderAnotherSpelling is true after `mv readme README`, where the file system ignores case.
func (p *planner) leavesUnderAnotherSpelling(path string, info fs.FileInfo) bool {
	other := p.leaving[files.Fold(path)]
	if other == "" || other == path {
		return false
	}
	otherInfo, err := os.Lstat(other)
	return err == nil && os.SameFile(info, otherInfo) && files.AsSpelled(path) != path
}

func (p *planner) becomesEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if files.IsTemp(entry.Name()) {
			return false
		}
		inside := p.items[filepath.Join(dir, entry.Name())]
		return inside == nil || inside.Wanted.Kind != Nothing || inside.Outcome != Restored
	})
}

// foldersFor returns an item for each folder above one, as far as those are missing and have none yet.
func (p *planner) foldersFor(it *Item) (implied []*Item) {
	for dir := filepath.Dir(it.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		now, _ := p.look(dir)
		own := p.items[dir]
		switch {
		case now != nil && now.IsDir():
			return implied
		case own != nil && own.Wanted.Kind == Folder && own.Outcome == Restored:
			return implied
		case own != nil && own.Outcome != AlreadySo, now != nil && p.replacesNothing:
			it.Outcome, it.Why = InConflict, errors.New("what stands in the place of its folder stays")
			return implied
		}
		folder := &Item{Path: dir, Wanted: Version{Kind: Folder, AnyMode: true}, Outcome: Restored, IsImplied: true, now: now}
		p.items[dir] = folder
		implied = append(implied, folder)
	}
	return implied
}
