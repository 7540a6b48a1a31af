package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/storer"
)

// buildLimit allows for downloading modules on a slow line.
const buildLimit = 20 * time.Minute

// binaries are in the order in which they are replaced: the one that can
// finish an interrupted update comes first.
var binaries = []string{"agentsh-update", "agentsh"}

// build writes the new tree under stage, builds it into stage/bin, and tries the result.
func (u *Updater) build(ctx context.Context, objects storer.EncodedObjectStorer, next listing, stage, version string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("the new version needs Go to build, and there is no `go` on PATH; install Go, and try again")
	}
	source, bin := filepath.Join(stage, "source"), filepath.Join(stage, "bin")
	for name, file := range next {
		if err := file.create(objects, filepath.Join(source, filepath.FromSlash(name))); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, buildLimit)
	defer cancel()
	run := func(env []string, argv ...string) error {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		var problems bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = source, append(os.Environ(), env...), &problems, time.Second
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%w\n%s", err, lastLines(problems.String()))
		}
		return nil
	}
	if err := run([]string{"GIT_TERMINAL_PROMPT=0"}, "sh", "scripts/build.sh", bin, version); err != nil {
		return fmt.Errorf("the new version does not build, so the old one stays; check that Go is recent enough, or wait for a fix upstream: %w", err)
	}
	// The trial must not touch the user's hook.
	trial := []string{"XDG_STATE_HOME=" + filepath.Join(stage, "state"), "AGENTSH_MODE=agent"}
	for _, argv := range [][]string{{"agentsh-update", "--version"}, {"agentsh", "init", "zsh"}, {"agentsh", "init", "bash"}, {"agentsh", "init", "fish"}} {
		if err := run(trial, append([]string{filepath.Join(bin, argv[0])}, argv[1:]...)...); err != nil {
			return fmt.Errorf("the new version builds but `%s` fails, so the old one stays; wait for a fix upstream: %w", strings.Join(argv, " "), err)
		}
	}
	return nil
}

func lastLines(text string) string {
	const shown = 10
	lines := strings.Split(strings.TrimSpace(userInfo.ReplaceAllString(text, "://")), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-shown):], "\n  ")
}
