package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type undoCmd struct {
	What   string `arg:"" optional:"" moment:"" help:"A session, a step or an entry from \"agentsh log\", by four characters or more of its id, or a path. By default, an agent's newest change in this project."`
	DryRun bool   `short:"n" help:"Say what would happen, and change nothing."`
	Patch  bool   `short:"p" xor:"to" help:"Ask about each hunk, with the keys of git."`
	To     string `placeholder:"DIR" xor:"to" help:"Put it in this folder, and not where it was."`
	Forget bool   `xor:"to" help:"Delete what is kept of the entry or the path, or with neither of this project. For a person only."`
	All    bool   `help:"Let --forget reach other projects. With no entry or path, it forgets them all."`
	inFolder
}

func (*undoCmd) Help() string {
	return `It asks nothing, because it keeps what it displaces, and prints the command that takes it back. ` +
		`Repeated, it goes further back.

Examples:

    agentsh undo
    agentsh undo src/app.txt
    agentsh undo 5f3a --to ~/recovered
    agentsh undo --forget .env --dry-run`
}

func (c *undoCmd) Run() error {
	s := startup.LoadAtStart()
	if c.Forget {
		return c.forget(s)
	}
	if c.All {
		return exit.BadInput(errors.New("--all goes only with --forget"))
	}
	h := s.History()
	request, finish, err := requestFor(s, c.inFolder, c.To, c.DryRun)
	if err != nil {
		return err
	}
	if c.Patch {
		if s.Verdict().IsAgent {
			return exit.BadInput(errors.New("-p asks a person; name a path or an id instead"))
		}
		request.Pick = &asker{out: newScreen(s), replies: bufio.NewReader(os.Stdin), dirs: s.Dirs}
	}
	result, err := h.Undo(c.What, request)
	finish()
	printResult(s, h, request, result)
	return err
}

func (c *undoCmd) forget(s *startup.Session) error {
	if err := s.RequirePerson("agentsh undo --forget"); err != nil {
		return err
	}
	if err := s.Config.Err(); err != nil {
		return exit.BadInput(err)
	}
	dir, err := c.dir()
	if err != nil {
		return err
	}
	done, err := s.History().Forget(history.Forgetting{Word: c.What, Dir: dir, All: c.All, DryRun: c.DryRun})
	if done == nil {
		return err
	}
	amount := done.What + amountOf(done) + "."
	switch {
	case c.DryRun:
		fmt.Println("This would forget", amount)
	case err != nil:
		fmt.Println("Forgot only a part of", amount)
	default:
		fmt.Println("Forgot", amount, "Freed about", names.Size(done.Freed)+".")
	}
	if done.Spared > 0 {
		fmt.Printf("What agents destroyed outside it stays (entries %d); name its path, or pass --all.\n", done.Spared)
	}
	if done.IsRecordedAgain {
		fmt.Println("The next command records it again, unless it is under `skip` in [undo].")
	}
	return err
}

// amountOf says where it was, as in " (3 steps, 1 entry)".
func amountOf(done *history.Forgotten) string {
	var parts []string
	if done.Steps > 0 {
		parts = append(parts, count(done.Steps, "step"))
	}
	switch {
	case done.Entries == 1:
		parts = append(parts, "1 entry")
	case done.Entries > 1:
		parts = append(parts, fmt.Sprint(done.Entries, " entries"))
	case len(parts) == 0:
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// Validate keeps a variable that is not set from meaning the most.
func (*undoCmd) Validate(ctx *kong.Context) error { return refuseEmpty(ctx.Args) }
