package install

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// File is a startup file of one shell.
type File struct {
	Path, Shell string
	// RC marks the file that interactive shells read, and that skip_rc leaves.
	RC bool
	// TopOnly marks agentsh's own file, which has nothing to close.
	TopOnly bool
	// Unused marks a file that should have no blocks, but may from earlier.
	Unused bool
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// startupFiles lists every file that has or should have blocks. Agents ignore
// $SHELL, so zsh and bash are covered for everyone.
func (p *Planner) startupFiles() []File {
	home := func(name string) string { return filepath.Join(p.Home, name) }
	dotDir := p.zshDir()
	moved := dotDir != filepath.Clean(p.Home)
	list := []File{
		// A login reads this one even if it goes on to set ZDOTDIR; nested shells read the next.
		{Path: home(".zshenv"), Shell: "zsh", Unused: moved && !exists(home(".zshenv"))},
		{Path: filepath.Join(dotDir, ".zshenv"), Shell: "zsh"},
		{Path: filepath.Join(dotDir, ".zshrc"), Shell: "zsh", RC: true},
		{Path: home(".zshrc"), Shell: "zsh", Unused: true},
		{Path: home(".bashrc"), Shell: "bash", RC: true},
	}
	// bash reads the first of these that it finds. A new .profile hides nothing.
	logins := []string{home(".bash_profile"), home(".bash_login"), home(".profile")}
	inUse := slices.IndexFunc(logins, func(path string) bool { _, err := os.Stat(path); return err == nil })
	for i, path := range logins {
		list = append(list, File{Path: path, Shell: "bash", Unused: i != inUse && (inUse >= 0 || i != len(logins)-1)})
	}
	fishDir := filepath.Join(p.ConfigHome, "fish")
	_, err := exec.LookPath("fish")
	noFish := err != nil && !exists(fishDir)
	list = append(list,
		File{Path: filepath.Join(fishDir, "config.fish"), Shell: "fish", RC: true, Unused: noFish},
		File{Path: filepath.Join(fishDir, "conf.d", "00-agentsh.fish"), Shell: "fish", TopOnly: true, Unused: noFish})

	return distinct(list)
}

// distinct keeps one entry for a file with two names, such as a .bash_profile
// that links to .bashrc: the first that is in use.
func distinct(list []File) (kept []File) {
	for _, file := range list {
		at := slices.IndexFunc(kept, func(earlier File) bool { return earlier.Path == file.Path || sameFile(earlier.Path, file.Path) })
		if at < 0 {
			kept = append(kept, file)
		} else if kept[at].Unused {
			kept[at] = file
		}
	}
	return kept
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// zshDir returns ZDOTDIR. It is often set by a .zshenv and not exported, and
// then only zsh can tell.
func (p *Planner) zshDir() string {
	dir := os.Getenv("ZDOTDIR")
	if dir == "" {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		ask := exec.CommandContext(ctx, "zsh", "-c", `builtin print -rn -- $'\0'"${ZDOTDIR-}"$'\0'`)
		ask.Env, ask.Dir, ask.WaitDelay = append(os.Environ(), "AGENTSH_MODE=human"), p.Home, time.Second
		out, _ := ask.Output()
		if parts := strings.Split(string(out), "\x00"); len(parts) > 2 {
			dir = parts[len(parts)-2]
		}
	}
	if !filepath.IsAbs(dir) {
		dir = p.Home
	}
	return filepath.Clean(dir)
}
