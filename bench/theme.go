//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/terminal"
)

const waitFor = time.Minute

// themedHome prepares a home with oh-my-zsh and powerlevel10k, in a git
// repository. With a config it runs `agentsh setup` there.
func (w *workshop) themedHome(name string, config *string) []string {
	env := w.env(name, "COPILOT_AGENT=1")
	w.write(name+"/.zshrc", fmt.Sprintf(`export ZSH=%q
ZSH_CACHE_DIR=$HOME/cache
zstyle ':omz:update' mode disabled
plugins=(git)
source $ZSH/oh-my-zsh.sh
source %q/powerlevel10k.zsh-theme
source %[2]q/config/p10k-lean.zsh
`, os.Getenv("BENCH_OMZ"), os.Getenv("BENCH_P10K")))
	if config != nil {
		w.write(name+"/.config/agentsh/config.toml", *config)
		check(w.command(env, "agentsh", "setup", "--yes").Run())
	}
	return env
}

// startShell returns once the shell has run a first command. The shell reads
// a line only when its prompt is drawn, so a command's output marks that time.
func (w *workshop) startShell(env []string) *terminal.Terminal {
	cmd := w.command(env, "zsh", "-i")
	cmd.Dir = os.Getenv("BENCH_OMZ")
	shell := must(terminal.Start(cmd))
	roundTrip(shell)
	return shell
}

// fillThemeCache keeps a shell open until powerlevel10k has saved its state.
// Without that file, each of its starts takes twice as long as a user's does.
func (w *workshop) fillThemeCache(home string, env []string) {
	defer w.startShell(env).Close()
	for start := time.Now(); len(must(filepath.Glob(w.path(home+"/.cache/p10k-dump-*.zwc")))) == 0; time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > waitFor {
			log.Panic("powerlevel10k has not written its cache")
		}
	}
}

func roundTrip(shell *terminal.Terminal) {
	shell.Type("echo $((6*7))done\n")
	must(shell.Until("42done", waitFor))
}

func haveTheme() bool {
	have := os.Getenv("BENCH_OMZ") != "" && os.Getenv("BENCH_P10K") != ""
	if !have {
		fmt.Println("  left out: set BENCH_OMZ and BENCH_P10K to clones of oh-my-zsh and powerlevel10k")
	}
	return have
}

func themeCommandTrials(w *workshop) []trial {
	if !haveTheme() {
		return nil
	}
	timed := func(env []string) func() time.Duration {
		shell := w.startShell(env)
		w.cleanups = append(w.cleanups, shell.Close)
		return func() time.Duration {
			// From one command's output to the next covers a whole prompt.
			roundTrip(shell)
			start := time.Now()
			roundTrip(shell)
			return time.Since(start)
		}
	}
	return []trial{
		{name: "a command under oh-my-zsh and powerlevel10k", run: timed(w.themedHome("themed", nil))},
		{name: "with agentsh", run: timed(w.themedHome("plain", new("")))},
	}
}

func themeStartTrials(w *workshop) []trial {
	if !haveTheme() {
		return nil
	}
	timed := func(env []string) func() time.Duration {
		return func() time.Duration {
			start := time.Now()
			defer w.startShell(env).Close()
			return time.Since(start)
		}
	}
	themed, bare := w.themedHome("themed", nil), w.env("bare")
	w.fillThemeCache("themed", themed)
	w.write("bare/.zshrc", "")
	return []trial{
		{name: "a start under oh-my-zsh and powerlevel10k", run: timed(themed)},
		{name: "zsh with an empty .zshrc", run: timed(bare)},
		{name: "with agentsh", run: timed(w.themedHome("plain", new("")))},
		{name: "with agentsh and skip_rc", run: timed(w.themedHome("skipped", new("skip_rc = true\n")))},
	}
}
