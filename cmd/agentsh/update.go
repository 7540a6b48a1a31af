package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/install/update"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/launch"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/shells"
)

type updateCmd struct {
	Check bool    `xor:"mode" help:"Say what an update would bring, and change nothing."`
	Auto  *string `xor:"mode" enum:"on,off" placeholder:"on|off" help:"Turn automatic updates on or off, and do no update now."`

	AtStart   bool `hidden:"" help:"Show the last outcome, and start an automatic update if one is due."`
	IfAllowed bool `hidden:"" help:"Update only if AGENT_TD_AUTO_UPDATE is true."`
}

func (*updateCmd) Help() string {
	return `The new version is built and tried before anything is replaced. Local changes and untracked files are never lost.

Examples:

    agentsh update
    agentsh update --check
    agentsh update --auto on`
}

func (c *updateCmd) Run() error {
	switch {
	case c.Auto != nil:
		return setAutoUpdate(*c.Auto == "on")
	case c.AtStart:
		return updateAtStart()
	case c.IfAllowed && !update.Allowed(os.LookupEnv):
		return errors.New("this function needs " + update.AllowVariable + "=true; `agentsh update` needs no setting")
	}
	updater, err := findUpdater()
	if err != nil {
		return err
	}
	argv := []string{updater}
	if c.Check {
		argv = append(argv, "--check")
	}
	return fmt.Errorf("cannot run %s: %w; build it with install.sh", updater, syscall.Exec(updater, argv, os.Environ()))
}

// findUpdater returns the updater beside this binary, if that is in a checkout.
func findUpdater() (string, error) {
	root, err := update.Checkout(update.Executable())
	return filepath.Join(root, "bin", "agentsh-update"), err
}

func setAutoUpdate(on bool) error {
	if _, err := findUpdater(); err != nil && on {
		return err
	}
	if err := config.SetAutoUpdate(places.Locate(os.LookupEnv).Config, on); err != nil {
		return exit.BadInput(err)
	}
	s := startup.Load()
	// The hook holds the setting. If it cannot be written, there is none.
	_, _ = startup.RefreshHooks(s.Hooks(), shells.All()[0])
	if on {
		fmt.Printf("Automatic updates are on, at most once in %d days.\n", s.Config.Update.IntervalDays)
	} else {
		fmt.Println("Automatic updates are off.")
	}
	return exit.BadInput(s.Config.Err())
}

func updateAtStart() error {
	s := startup.Load()
	if !proc.IsTerminal(os.Stderr) || s.Verdict().IsAgent {
		return nil
	}
	on, interval, err := update.Policy(s.Config.Update, s.World.Env)
	if !on || files.MakePrivate(s.Dirs.State) != nil {
		return exit.BadInput(err)
	}
	log := update.Log{Dir: s.Dirs.State}
	fmt.Fprint(os.Stderr, log.Take())
	updater, err := findUpdater()
	if !log.Begin(time.Now(), interval) {
		return nil
	}
	if err != nil {
		return errors.Join(err, log.Record(time.Now(), true))
	}
	return launch.Detach(updater, "--background")
}
