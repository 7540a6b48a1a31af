package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/history/keep"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type undoCmd struct {
	ID     string `arg:"" optional:"" name:"what" moment:"" help:"An entry or a step from \"agentsh log\", by a unique start of its id, or a path. By default, this project's newest deletion or rewind."`
	DryRun bool   `short:"n" xor:"dry" help:"Say what would come back, and change nothing."`
	To     string `placeholder:"DIR" xor:"to" help:"Put it in this folder, and not where it was."`
	Forget bool   `xor:"dry,to" help:"Delete what is kept of the entry or the path. With neither, delete all entries and this project's checkpoints. For a person only."`
}

func (*undoCmd) Help() string {
	return `It asks nothing, because whatever it displaces is kept as a new entry. Repeated, it goes further back.

Examples:

    agentsh undo
    agentsh undo src/app.txt
    agentsh undo 5f3a09c1 --to ~/recovered
    agentsh undo --forget`
}

// badID makes an id that names no entry end the program as bad usage does.
func badID(err error) error {
	if errors.Is(err, keep.ErrNoEntry) {
		return exit.BadInput(err)
	}
	return err
}

func (c *undoCmd) Run() error {
	s := startup.LoadAtStart()
	if c.Forget {
		return c.forget(s)
	}
	to, err := realFolder(c.To)
	if err != nil {
		return exit.BadInput(err)
	}
	t, order := s.Timeline(), history.Order{Command: "agentsh undo", Agent: s.Verdict().Name, To: to, DryRun: c.DryRun}
	rewind, id, err := t.Undoing(c.ID, places.WorkingDir(), order)
	if err != nil {
		return err
	}
	if rewind.To != nil {
		return carryOut(s, t, rewind, order)
	}
	result, err := t.Entries.Restore(keep.Request{ID: id, Dir: places.WorkingDir(), Agent: order.Agent, To: to, DryRun: c.DryRun})
	if result != nil {
		c.print(result, err == nil, s.Dirs)
	}
	return badID(err)
}

func (c *undoCmd) print(r *keep.Result, whole bool, dirs places.Dirs) {
	e := r.Entry
	about := fmt.Sprintf("`%s` destroyed at %s (entry %s)", names.Show(e.Command), e.Time.Local().Format("Jan 2 15:04"), e.ID)
	if e.Step != "" {
		about = strings.Replace(about, "destroyed", "changed", 1)
	}
	switch {
	case c.DryRun && len(r.Restored) > 0:
		printPaths("This would bring back what "+about+":", r.Restored, dirs)
		printPaths("It would displace these, and keep them as a new entry:", r.InTheWay, dirs)
	case !whole:
		fmt.Printf("Not all that %s is back.\n", about)
	case len(r.Restored) == 0 && len(r.LeftOut) == 0:
		fmt.Printf("All that %s is in place already.\n", about)
	default:
		printPaths("Brought back what "+about+":", r.Restored, dirs)
	}
	if r.Displaced != "" {
		fmt.Printf("What stood in the way is kept; `agentsh undo %s` brings that back.\n", r.Displaced)
	}
	printPaths("These lie in another project; `agentsh undo "+e.ID+"` brings them back too:", r.LeftOut, dirs)
	if r.NewerByScripts > 0 {
		fmt.Printf("Scripts have deleted more since; `agentsh log --scripts` lists that (%d).\n", r.NewerByScripts)
	}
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
	return places.RealAsFarAsItExists(dir), nil
}

func printPaths(heading string, paths []string, dirs places.Dirs) {
	const most = 20
	if len(paths) > 0 {
		fmt.Println(heading)
	}
	for _, path := range paths[:min(most, len(paths))] {
		fmt.Println(" ", shorten(path, places.WorkingDir(), dirs))
	}
	if len(paths) > most {
		fmt.Printf("  and %d more\n", len(paths)-most)
	}
}

func (c *undoCmd) forget(s *startup.Session) error {
	if err := s.RequirePerson("agentsh undo --forget"); err != nil {
		return err
	}
	if err := s.Config.Err(); err != nil {
		return exit.BadInput(err)
	}
	done, err := s.Timeline().Forget(c.ID, places.WorkingDir())
	if err == nil {
		fmt.Println(done)
	}
	return badID(err)
}
