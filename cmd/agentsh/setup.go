package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agentsh/agentsh"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/ui/exit"
	"github.com/agentsh/agentsh/internal/ui/names"
)

type setupCmd struct {
	Yes    bool `short:"y" help:"Do not ask."`
	DryRun bool `short:"n" help:"Show the lines in full, and change nothing."`
	Shared bool `help:"Also add hooks to the settings of agents that take no file of their own: Codex and Droid."`
	Remove bool `help:"Take agentsh's blocks and the agents' hooks out again."`
}

func (*setupCmd) Help() string {
	return `Puts a marked block at the top and the end of the startup files of zsh, bash and fish, so that agents which never read an rc file are reached too. Gives each installed agent hooks that report its edits. Running it twice is the same as once.

Examples:

    agentsh setup
    agentsh setup --dry-run
    agentsh setup --remove --yes`
}

func plannerOf(s *startup.Session) (*install.Planner, error) {
	if s.Dirs.Home == "" {
		return nil, errors.New("HOME is not set, so there are no startup files")
	}
	return &install.Planner{Hooks: s.Hooks()}, nil
}

func (c *setupCmd) Run() error {
	s := startup.Load()
	planner, err := plannerOf(s)
	if err != nil {
		return err
	}
	if err := s.Config.Err(); err != nil {
		fmt.Fprintln(os.Stderr, exit.Message(err))
	}
	changes := planner.Plan(c.Remove)
	showChanges(changes, c.DryRun)
	possible := slices.DeleteFunc(slices.Clone(changes), func(c install.Change) bool { return c.Obstacle != nil })
	if len(changes) == 0 {
		fmt.Println(map[bool]string{false: "Your startup files are set up already.", true: "No startup file has agentsh's blocks."}[c.Remove])
	}
	agents := c.planAgents(s.DropIns())
	if !c.Remove {
		showDropped(s, planner)
	}
	if c.DryRun {
		return nil
	}
	if len(possible)+len(agents.agreed) > 0 && !c.Yes {
		if err := confirm("Make these changes? (--dry-run shows the lines)"); err != nil {
			return err
		}
	}
	if !c.Yes {
		agents.askForOffers()
	}
	if !c.Remove {
		if err := errors.Join(startup.RenewHooks(s.Hooks()), agents.Begin()); err != nil {
			return fmt.Errorf("cannot write the hook: %w", err)
		}
	}
	defer s.History().OwnEdit()()
	for i := range possible {
		err = errors.Join(err, planner.Apply(&possible[i]))
	}
	err = errors.Join(err, agents.apply())
	if c.Remove {
		agents.End()
		s.ForgetSessions()
		s.Hooks().Remove()
		if shims := shimdir.In(s.Dirs.State); files.Exists(shims) {
			fmt.Printf("%s now holds plain links to the real programs, since a build may have recorded their paths.\n", shims)
		}
		printWhatStays(s.History())
	}
	if err != nil {
		return err
	}
	if len(agents.agreed) > 0 {
		fmt.Println("The agents read their hooks when they next start.")
	}
	if len(possible) > 0 {
		fmt.Println("Done. It takes effect in new shells.")
		if _, err := os.Stat(planner.Backups()); err == nil {
			fmt.Println("Your files as they were before agentsh first changed them are in", planner.Backups())
		}
	}
	// A file that home-manager generates is no fault; a damaged one is.
	if slices.ContainsFunc(changes, func(c install.Change) bool { return c.Obstacle != nil && !errors.Is(c.Obstacle, install.ErrReadOnly) }) {
		return errors.New("some files need mending by hand, as shown above")
	}
	return nil
}

func showDropped(s *startup.Session, planner *install.Planner) {
	agent := profile.Identify(s.Config, detect.Verdict{}, s.Dirs)
	for _, file := range planner.StartupFiles() {
		// .profile often sources .bashrc, which has a line of its own.
		if dropped := install.Dropped(file.Path, s.Dirs.Home, agent.Dropped()); file.RC && !file.Unused && dropped != nil {
			fmt.Printf("From %s, %s.\n", file.Path, profile.DroppedNotice(dropped))
		}
	}
}

func showChanges(changes []install.Change, inFull bool) {
	shown := map[string]string{}
	for _, c := range changes {
		switch {
		case c.Obstacle != nil && !errors.Is(c.Obstacle, install.ErrReadOnly):
			fmt.Printf("%s: %v.\n", c.Path, c.Obstacle)
			continue
		case c.Obstacle != nil && c.Top == "":
			fmt.Printf("%s: %v. Take agentsh's blocks out of it yourself.\n", c.Path, c.Obstacle)
		case c.Obstacle != nil:
			fmt.Printf("%s: %v. Add these lines yourself:\n", c.Path, c.Obstacle)
		case c.Delete:
			fmt.Printf("Delete %s, which agentsh created\n", c.Path)
		case c.Top == "":
			fmt.Printf("Remove agentsh's blocks from %s\n", c.Path)
		case c.Create:
			fmt.Printf("Create %s\n", c.Path)
		case c.Moved:
			fmt.Printf("Renew the blocks in %s\n", c.Path)
		default:
			fmt.Printf("Add to %s\n", c.Path)
		}
		switch earlier, repeated := shown[c.Top]; {
		case c.Top == "":
		case c.Obstacle != nil:
			// Lines to be copied stand as they are: an indented marker is none.
			fmt.Printf("At the top:\n%sAt the end:\n%s", c.Top, cmp.Or(c.End, "(nothing)\n"))
		case !inFull:
		case repeated:
			fmt.Printf("    the same lines as for %s\n", earlier)
		default:
			shown[c.Top] = c.Path
			for line := range strings.Lines(c.Top + map[bool]string{true: "... your own lines ...\n"}[c.End != ""] + c.End) {
				fmt.Print("    ", line)
			}
		}
	}
}

func confirm(question string) error {
	if !agentsh.IsInteractive(agentsh.AskOptions{}) {
		return exit.BadInput(errors.New("nobody is here to ask, so nothing was changed; pass --yes to go ahead"))
	}
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if reply = strings.ToLower(strings.TrimSpace(reply)); reply != "y" && reply != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

func printWhatStays(h *history.History) {
	if h.IsEmpty() {
		return
	}
	fmt.Printf("The checkpoints, and what agents deleted, stay: %s in %s.\n", names.Size(h.Size()), strings.Join(h.Folders(), " and "))
	fmt.Println("They hold copies of your files, secrets such as .env included. `agentsh undo --forget --all` deletes them.")
}
