// Command agentsh-update does the work of `agentsh update`. It is a program of
// its own so that the one which starts with every shell holds no network code.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/agentsh/agentsh/internal/install/update"
	"github.com/agentsh/agentsh/internal/places"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

func main() {
	check := flag.Bool("check", false, "say what an update would bring, and change nothing")
	background := flag.Bool("background", false, "leave the outcome for the next shell")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Parse()
	if *showVersion {
		fmt.Println("agentsh-update", update.Version())
		return
	}
	result, err := run(*check)
	log := update.Log{Dir: places.Locate(os.LookupEnv).State}
	if err == nil && !*check && log.Dir != "" {
		_ = log.Record(time.Now(), true)
	}
	switch {
	case *background && err == nil && len(result.Subjects) > 0:
		_ = log.Leave("agentsh: " + describe(result, false))
	case *background && err != nil && !errors.Is(err, ErrBusy):
		_ = log.Leave(fmt.Sprintf("agentsh: the automatic update failed: %v\n", err))
	case err != nil:
		fmt.Fprintln(os.Stderr, "agentsh: cannot update:", err)
		os.Exit(1)
	default:
		fmt.Print(describe(result, *check))
	}
}

func run(check bool) (Result, error) {
	root, err := update.Checkout(update.Executable())
	if err != nil {
		return Result{}, err
	}
	// A signal stops the download or the build, but not the short final stretch.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	u := Updater{
		Root: root, Check: check, AnswerLimit: AnswerLimit,
		Progress: func(message string) {
			if proc.IsTerminal(os.Stderr) {
				fmt.Fprintln(os.Stderr, message+"...")
			}
		},
		Installed: func() { renewHook(filepath.Join(root, "bin", "agentsh")) },
	}
	return u.Run(ctx)
}

// renewHook lets the new binary write its hook, as it does at every `init`.
func renewHook(binary string) {
	cmd := exec.Command(binary, "init", "bash")
	cmd.Env = append(os.Environ(), "AGENTSH_MODE=human")
	_ = cmd.Run()
}

func describe(result Result, check bool) string {
	const shown = 20
	if len(result.Subjects) == 0 {
		return fmt.Sprintf("Up to date at %s.\n", result.Old)
	}
	format, subjects := "Updated from %s to %s:\n  %s\n", result.Subjects
	if check {
		format = "`agentsh update` would go from %s to %s:\n  %s\n"
	}
	if len(subjects) > shown {
		subjects = append(subjects[:shown:shown], fmt.Sprintf("and %d more", len(subjects)-shown))
	}
	return fmt.Sprintf(format, result.Old, result.New, strings.Join(subjects, "\n  "))
}
