// Package restore puts earlier versions back, whether a checkpoint or a shim has kept them.
//
//	wishes -> Plan: a named outcome for each path -> the caller keeps what is displaced -> Apply
//
// The preview, the summary and the exit status all come from the plan.
package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Kind is what is to stand at a path.
type Kind int

const (
	// Nothing is to be there.
	Nothing Kind = iota
	// File is anything but a folder.
	File
	// Folder says nothing of what it holds, which has wishes of its own.
	Folder
	// InGit is what only another can put back, such as git a ref or a staged file.
	InGit
)

// Version is what a path once was.
type Version struct {
	Kind Kind
	// Content is that of a File.
	Content Content
	// Mode is that of a Folder, unless AnyMode. Like, if not nil, has its owner and its time too.
	Mode    fs.FileMode
	AnyMode bool
	Like    fs.FileInfo
	// Put brings back what is InGit.
	Put func() error
}

// Content is a stored file or link.
type Content interface {
	// Matches reports whether what stands at a path has this content and mode.
	Matches(path string, present fs.FileInfo) bool
	// Check returns why the stored copy cannot be trusted, or nil.
	Check() error
	// Text returns the content of a plain file that is no larger than most.
	Text(most int64) ([]byte, error)
	// Build makes it under the name temp, which is about to become target.
	Build(temp, target string) error
}

// ErrNotKept is what Check returns for content that has been deleted on purpose.
var ErrNotKept = errors.New("that version is no longer kept, since space was short")

// Mender is Content that was overwritten under all the names of a file.
type Mender interface {
	// Mends reports whether the present file is still that one.
	Mends(present fs.FileInfo) bool
	Overwrite(target string) error
}

// Outcome is what becomes of a path.
type Outcome int

const (
	// Undecided is a wish's, unless its source knows better.
	Undecided Outcome = iota
	// Restored is also for a path that a plan is yet to restore.
	Restored
	// AlreadySo needs nothing.
	AlreadySo
	// LeftOut differs, and is not what was asked for: a tool can rebuild it, or it is another project's.
	LeftOut
	// InConflict has been changed by somebody since.
	InConflict
	// NotRecorded has no version to go back to.
	NotRecorded
	// Damaged has a version that cannot be trusted.
	Damaged
	// InUse is open for writing in a program, and may not be at another try.
	InUse
	// Failed could not be written, and may be at another try.
	Failed
)

// IsShortfall reports whether the path is not as it was asked for.
func (o Outcome) IsShortfall() bool { return o >= InConflict }

// Item is the wish for one real path, and its outcome.
type Item struct {
	Path    string
	Wanted  Version
	Outcome Outcome
	// Why explains LeftOut and each shortfall.
	Why error
	// How, if not empty, says how a path has come back that needed no writing.
	How string
	// IsMerged: the wanted version keeps a later change of the file.
	IsMerged bool
	// IsImplied: it is a folder that is only needed for what it holds.
	IsImplied bool
	// Top is a folder around the path, such as its project's. A restore stops at any mount below that.
	Top string
	// Companions are wishes for the other files of its database, which count if there is no other for their paths.
	Companions []Item
	// KeptAt, if not zero, is the time of a version that was kept alone. A companion that is newer does not fit it.
	KeptAt time.Time

	// now is what stands there, or nil.
	now fs.FileInfo
	// writers is the plan's, if it has looked.
	writers *writers
}

// Settled returns an item whose outcome is known without a look at the disk.
func Settled(path string, outcome Outcome, why string) Item {
	return Item{Path: path, Outcome: outcome, Why: errors.New(why)}
}

// Letter says what restoring does to the path, as git status would: A, D or M.
func (it *Item) Letter() string {
	switch {
	case it.Wanted.Kind == Nothing:
		return "D"
	case it.now == nil && it.Wanted.Kind != InGit:
		return "A"
	}
	return "M"
}

// IsFolder reports whether the path is a folder that comes, goes or gets its mode back.
func (it *Item) IsFolder() bool {
	return it.Wanted.Kind == Folder || it.Wanted.Kind == Nothing && it.standsAsFolder()
}

func (it *Item) standsAsFolder() bool { return it.now != nil && it.now.IsDir() }

// Plan has the items in the order of their paths, each folder before what it holds.
type Plan struct {
	Items []*Item
}

// Note adds a path that the caller has restored in another way.
func (p *Plan) Note(path, how string) {
	p.Items = append(p.Items, &Item{Path: path, Wanted: Version{Kind: InGit, Put: func() error { return nil }}, Outcome: Restored, How: how})
}

// With returns the items that have an outcome.
func (p *Plan) With(outcome Outcome) (items []*Item) {
	for _, it := range p.Items {
		if it.Outcome == outcome {
			items = append(items, it)
		}
	}
	return items
}

// IsWorthAnotherTry reports whether that could mend a shortfall.
func (p *Plan) IsWorthAnotherTry() bool { return len(p.With(InUse))+len(p.With(Failed)) > 0 }

// Shortfall names each path that is not as it was asked for. It is nil if all are.
func (p *Plan) Shortfall() error {
	var all []error
	for _, it := range p.Items {
		if it.Outcome.IsShortfall() {
			all = append(all, fmt.Errorf("%s was not restored: %w", names.Show(it.Path), files.Cause(it.Why)))
		}
	}
	return errors.Join(all...)
}
