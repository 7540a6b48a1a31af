package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/restore"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// This file prints the result of undo and of rewind.

// requestFor returns what the requests of undo and rewind have in common.
// Call finish before printing anything.
func requestFor(
	s *startup.Session, where inFolder, to string, dryRun bool,
) (r history.Request, finish func(), err error) {
	progress := &progress{last: time.Now()}
	r = history.Request{Agent: s.Verdict().Name, DryRun: dryRun, Progress: progress.show}
	if r.Dir, err = where.dir(); err != nil {
		return r, nil, err
	}
	r.To, err = realFolder(to)
	return r, progress.clear, exit.BadInput(err)
}

// realFolder resolves the links in the part of dir that exists.
func realFolder(dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	existing := files.ExistingParent(filepath.Join(dir, "any"))
	if info, err := os.Stat(existing); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", names.Show(existing))
	}
	return files.AsSpelled(places.RealAsFarAsItExists(dir)), nil
}

// summary prints one result.
type summary struct {
	*screen
	*history.Result
	history *history.History
	request history.Request
}

func printResult(s *startup.Session, h *history.History, r history.Request, result *history.Result) {
	if result == nil {
		return
	}
	out := summary{newScreen(s), result, h, r}
	restored := withoutFolders(result.With(restore.Restored))
	out.linef("%s", out.headline(len(restored)))
	isUnknown := func(it *restore.Item) bool { return result.Unknown[it.Path] }
	out.list(slices.DeleteFunc(slices.Clone(restored), isUnknown))
	if unknown := slices.DeleteFunc(restored, func(it *restore.Item) bool { return !isUnknown(it) }); len(unknown) > 0 {
		out.linef("These changed between steps, so by an edit tool or by you:")
		out.list(unknown)
	}
	leftOut := result.With(restore.LeftOut)
	for _, it := range leftOut[:min(len(leftOut), mostListed)] {
		out.linef("%s is left out: %s.", out.shown(it.Path), it.Why)
	}
	if len(leftOut) > mostListed {
		out.linef("So are %d more.", len(leftOut)-mostListed)
	}
	for _, note := range result.Notes {
		out.linef("%s", note)
	}
	out.wayBack()
	_ = out.show()
}

const mostListed = 20

// withoutFolders leaves out each that comes or goes with something in it.
func withoutFolders(items []*restore.Item) (list []*restore.Item) {
	for i, it := range items {
		holdsNext := i+1 < len(items) && files.Within(items[i+1].Path, it.Path)
		if !it.IsFolder() || !holdsNext || it.Letter() == "M" {
			list = append(list, it)
		}
	}
	return list
}

func (s summary) headline(changed int) string {
	isWhole := s.Shortfall() == nil
	if s.Source == history.FromMoment {
		return s.headlineOfMoment(changed, isWhole)
	}
	verb := "changed"
	if s.Source == history.FromEntry {
		verb = "destroyed"
	}
	about := fmt.Sprintf("`%s` %s at %s (%s)", names.Show(s.Of.Command), verb, when(s.Of.Time), s.Of.ID)
	switch s.Of.Command {
	case history.WholeSession:
		about = fmt.Sprintf("session %s of %s changed from %s on", s.Of.ID, names.Show(s.Of.Agent), when(s.Of.Time))
	case history.BetweenSteps:
		about = fmt.Sprintf("changed between steps after %s (%s)", when(s.Of.Time), s.Of.ID)
	}
	switch {
	case changed == 0 && isWhole && len(s.With(restore.LeftOut)) > 0:
		return "There is nothing to bring back of what " + about + "."
	case changed == 0 && isWhole:
		return "All that " + about + " is in place already."
	case changed == 0:
		return "Nothing of what " + about + " can be brought back."
	case s.request.DryRun:
		return "This would bring back what " + about + ":"
	case isWhole:
		return "Brought back what " + about + ":"
	}
	return "Not all that " + about + " is back. These are:"
}

func (s summary) headlineOfMoment(changed int, isWhole bool) string {
	moment := fmt.Sprintf("before step %s (%s)", s.Of.ID, when(s.Of.Time))
	what := count(changed, "file") + " in " + s.history.Show(s.Root)
	switch {
	case changed == 0 && isWhole && s.KeepsOthers:
		return "No change by an agent is left from the time since " + strings.TrimPrefix(moment, "before ") + "."
	case changed == 0 && isWhole && len(s.With(restore.LeftOut)) > 0:
		return "The recorded files are as they were " + moment + " already, but not all are recorded."
	case changed == 0 && isWhole:
		return "The files are as they were " + moment + " already."
	case changed == 0:
		return "No file can go back to " + moment + "."
	case s.request.DryRun:
		return "Going back to " + moment + " would change " + what + ":"
	case isWhole:
		return "Went back to " + moment + ", which changed " + what + ":"
	}
	return "Went only partly back to " + moment + ", which changed " + what + ":"
}

func (s summary) list(items []*restore.Item) {
	most := mostListed
	if s.request.DryRun {
		most = len(items)
	}
	for _, it := range items[:min(most, len(items))] {
		path := s.shown(it.Path)
		if it.IsFolder() {
			path += "/"
		}
		if it.How != "" {
			path += s.paint(faint, " ("+it.How+")")
		}
		if it.IsMerged {
			path += s.paint(faint, " (merged)")
		}
		s.linef("  %s %s", s.paint(colourOfLetter[it.Letter()], it.Letter()), path)
	}
	if len(items) > most {
		s.linef("  and %d more", len(items)-most)
	}
}

// shown writes a path from the folder that the headline names, or else from the working one.
func (s summary) shown(path string) string {
	if s.Source == history.FromMoment {
		return shorten(path, s.Root, s.history.Dirs)
	}
	return shorten(path, places.WorkingDir(), s.history.Dirs)
}

func (s summary) wayBack() {
	switch displaces := len(s.Displaced) > 0; {
	case s.request.DryRun && displaces:
		s.linef("It would displace %s, and keep that.", count(len(s.Displaced), "file"))
	case s.TakeBack != "" && displaces:
		s.linef("What stood in the way is kept; `agentsh undo %s` takes this back.", s.TakeBack)
	case s.TakeBack != "":
		s.linef("`agentsh undo %s` takes this back.", s.TakeBack)
	}
}

func when(at time.Time) string { return at.Local().Format("Jan 2 15:04") }

func refuseEmpty(args []string) error {
	isEmpty := func(arg string) bool { return arg == "" || arg == "--to=" }
	if slices.ContainsFunc(args, isEmpty) {
		return errors.New("an argument is empty")
	}
	return nil
}
