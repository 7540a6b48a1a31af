package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/undo"
)

type undoCmd struct {
	ID     string `arg:"" optional:"" help:"The entry, from \"agentsh log\". By default, the newest that was kept."`
	DryRun bool   `short:"n" xor:"dry" help:"Say what would come back, and change nothing."`
	To     string `placeholder:"DIR" xor:"to" help:"Put it in this folder, and not where it was."`
	Forget bool   `xor:"dry,to" help:"Delete the entry, or with no ID all entries, to free the space. For a person only."`
}

func (*undoCmd) Help() string {
	return `It asks nothing, because whatever it displaces is kept as a new entry.

Examples:

    agentsh undo
    agentsh undo 5f3a09c1 --to ~/recovered
    agentsh undo --forget`
}

func (s *situation) store(agent string) *undo.Store {
	return &undo.Store{Undo: s.config.For(agent).Undo, Dirs: s.dirs, Git: func() string { return guard.RealProgram("git") }}
}

func (c *undoCmd) Run() error {
	s := loadAtStart()
	store := s.store("")
	if c.Forget {
		return c.forget(s, store)
	}
	e, err := store.Find(c.ID, undo.Kept)
	if errors.Is(err, undo.ErrNoEntry) {
		return badInput(err)
	} else if err != nil {
		return err
	}
	if e.Outcome != undo.Kept {
		return fmt.Errorf("entry %s has nothing to bring back: its outcome is %q (%s)", e.ID, e.Outcome, e.Why)
	}
	to, err := realFolder(c.To)
	if err != nil {
		return badInput(err)
	}
	plan := store.Plan(e, to)
	about := fmt.Sprintf("`%s` destroyed at %s (entry %s)", names.Show(e.Command), e.Time.Local().Format("Jan 2 15:04"), e.ID)
	if len(plan.Restored) == 0 && plan.Damage == nil {
		fmt.Printf("All that %s is in place already.\n", about)
		return nil
	}
	if c.DryRun {
		printPaths("This would bring back what "+about+":", plan.Restored, s.dirs.Home)
		var inTheWay []string
		for _, item := range plan.InTheWay.Items {
			inTheWay = append(inTheWay, item.Path)
		}
		printPaths("It would displace these, and keep them as a new entry:", inTheWay, s.dirs.Home)
		return plan.Damage
	}
	displaced, err := plan.Apply(undo.Entry{Agent: s.Verdict().Name, Dir: undo.Path(workingDir()), Command: "agentsh undo"})
	if err == nil {
		printPaths("Brought back what "+about+":", plan.Restored, s.dirs.Home)
	}
	if displaced != "" {
		fmt.Printf("What stood in the way is kept; `agentsh undo %s` brings that back.\n", displaced)
	}
	return err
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
	real, err := filepath.EvalSymlinks(existing)
	return filepath.Join(real, dir[len(existing):]), err
}

func printPaths(heading string, paths []string, home string) {
	const most = 20
	if len(paths) > 0 {
		fmt.Println(heading)
	}
	for _, path := range paths[:min(most, len(paths))] {
		fmt.Println(" ", shorten(path, workingDir(), home))
	}
	if len(paths) > most {
		fmt.Printf("  and %d more\n", len(paths)-most)
	}
}

func (c *undoCmd) forget(s *situation, store *undo.Store) error {
	if err := s.requirePerson("agentsh undo --forget"); err != nil {
		return err
	}
	if err := s.config.Err(); err != nil {
		return badInput(err)
	}
	freed, err := store.Forget(c.ID)
	if errors.Is(err, undo.ErrNoEntry) {
		return badInput(err)
	}
	if err == nil {
		fmt.Printf("Freed about %s.\n", names.Size(freed))
	}
	return err
}

// requirePerson is not swayed by AGENTSH_MODE=human or `agentsh off`, which an agent can type too.
func (s *situation) requirePerson(command string) error {
	if s.AnySignOfAgent() {
		return exitError{exitRefused, fmt.Errorf("`%s` is for a person; ask the user to run it in a terminal of their own", command)}
	}
	return nil
}
