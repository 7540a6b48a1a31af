package restore

import (
	"io/fs"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

// Displaced is all that must be kept for a restore to be taken back.
type Displaced struct {
	// Files are replaced or deleted. A folder among them goes with all that it holds.
	Files []effect.File
	// Absent are the paths where nothing stands now.
	Absent []string
	// Folders are deleted once they are empty, or get another mode.
	Folders map[string]fs.FileMode
}

// Displaced returns that of the plan.
func (p *Plan) Displaced() Displaced {
	d := Displaced{Folders: map[string]fs.FileMode{}}
	goesWhole := ""
	for _, it := range p.With(Restored) {
		switch {
		case it.Wanted.Kind == InGit, goesWhole != "" && files.Within(it.Path, goesWhole):
		case it.now == nil:
			d.Absent = append(d.Absent, it.Path)
		case it.standsAsFolder() && it.Wanted.Kind != File:
			d.Folders[it.Path] = it.now.Mode() & files.ModeBits
		case it.mender() != nil:
			d.Files = append(d.Files, effect.File{Path: it.Path, Fate: effect.Overwritten})
		default:
			d.Files = append(d.Files, effect.File{Path: it.Path, Fate: effect.Replaced})
			if it.standsAsFolder() {
				goesWhole = it.Path
			}
		}
	}
	return d
}

// mender returns the content, if that is to be written into the present file.
func (it *Item) mender() Mender {
	if mender, mends := it.Wanted.Content.(Mender); mends && it.now != nil && mender.Mends(it.now) {
		return mender
	}
	return nil
}
