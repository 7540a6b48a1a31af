package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5"
	gitconfig "github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	format "github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/agentsh/agentsh/internal/files"
)

// checkout is a work tree and its git directories, which differ in a linked work tree.
type checkout struct {
	root, gitDir, commonDir string
	repo                    *git.Repository
	// settings are git's configuration files, the repository's own last.
	settings []*format.Config
}

// open opens exactly root. Searching upward could find oh-my-zsh's repository.
func open(root string) (*checkout, error) {
	c := &checkout{root: root, gitDir: filepath.Join(root, ".git")}
	if info, err := os.Stat(c.gitDir); err != nil {
		return nil, err
	} else if !files.Owned(info) {
		return nil, fmt.Errorf("%s belongs to another user; run the update as its owner", root)
	}
	c.gitDir = follow(c.gitDir, "gitdir: ", c.gitDir)
	c.commonDir = follow(filepath.Join(c.gitDir, "commondir"), "", c.gitDir)
	home := os.Getenv("HOME")
	xdg := os.Getenv("XDG_CONFIG_HOME")
	if xdg == "" {
		xdg = filepath.Join(home, ".config")
	}
	for _, path := range []string{filepath.Join(xdg, "git/config"), filepath.Join(home, ".gitconfig"), filepath.Join(c.commonDir, "config")} {
		settings := format.New()
		if text, err := files.Read(path); err == nil && filepath.IsAbs(path) && format.NewDecoder(bytes.NewReader(text)).Decode(settings) == nil {
			c.settings = append(c.settings, settings)
		}
	}
	if c.isPartial() {
		return nil, c.unsupported("a partial clone")
	}
	if c.setting("core", "", "sparseCheckout") == "true" {
		return nil, c.unsupported("a sparse checkout")
	}
	var err error
	if c.repo, err = git.PlainOpenWithOptions(root, &git.PlainOpenOptions{EnableDotGitCommonDir: true}); err != nil {
		return nil, c.unsupported(fmt.Sprintf("in a format that cannot be read (%v)", err))
	}
	return c, nil
}

// follow reads a file that names a directory, or returns fallback.
func follow(path, prefix, fallback string) string {
	text, err := files.Read(path)
	target, found := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if err != nil || !found {
		return fallback
	}
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(path), target)
}

func (c *checkout) unsupported(what string) error {
	return fmt.Errorf("%s is %s; update it with `git pull --ff-only && ./install.sh`", c.root, what)
}

func (c *checkout) isPartial() bool {
	promisors, _ := filepath.Glob(filepath.Join(c.commonDir, "objects/pack/*.promisor"))
	return len(promisors) > 0 || c.setting("extensions", "", "partialClone") != ""
}

func (c *checkout) setting(section, subsection, key string) (value string) {
	for _, settings := range c.settings {
		options := settings.Section(section).Options
		if subsection != "" {
			options = settings.Section(section).Subsection(subsection).Options
		}
		if options.Has(key) {
			value = options.Get(key)
		}
	}
	return value
}

// branch is the checked-out branch and where it is updated from.
type branch struct {
	name     plumbing.ReferenceName
	head     plumbing.Hash
	url      string
	merge    plumbing.ReferenceName // its name on the remote
	tracking plumbing.ReferenceName // the local copy of that, if there is one
}

func (c *checkout) branch() (b branch, err error) {
	for _, marker := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if _, err := os.Lstat(filepath.Join(c.gitDir, marker)); err == nil {
			return b, fmt.Errorf("a merge, rebase or the like is under way in %s; finish or abort it first", c.root)
		}
	}
	head, err := c.repo.Head()
	if err != nil {
		return b, c.unsupported(fmt.Sprintf("without a HEAD that can be read (%v)", err))
	}
	if b.name, b.head = head.Name(), head.Hash(); !b.name.IsBranch() {
		return b, fmt.Errorf("%s has a detached HEAD; go back to a branch with `git switch BRANCH`", c.root)
	}
	remote := c.setting("branch", b.name.Short(), "remote")
	b.merge = plumbing.ReferenceName(c.setting("branch", b.name.Short(), "merge"))
	if b.url = c.setting("remote", remote, "url"); remote == "" || b.merge == "" || b.url == "" {
		return b, fmt.Errorf("the branch %s has no upstream on a remote; set one with `git branch --set-upstream-to REMOTE/BRANCH` in %s", b.name.Short(), c.root)
	}
	b.url = c.rewrite(b.url)
	for _, spec := range c.settings[len(c.settings)-1].Section("remote").Subsection(remote).Options.GetAll("fetch") {
		if spec := gitconfig.RefSpec(spec); spec.Validate() == nil && spec.Match(b.merge) {
			b.tracking = spec.Dst(b.merge)
		}
	}
	if b.tracking != "" && (!b.tracking.IsRemote() || b.tracking.Validate() != nil) {
		return b, errors.New("the remote's fetch setting does not lead to refs/remotes; update with `git pull --ff-only && ./install.sh`")
	}
	return b, nil
}

// rewrite applies the longest url.*.insteadOf, and anchors a relative path at the root.
func (c *checkout) rewrite(url string) string {
	rewritten, longest := url, 0
	for _, settings := range c.settings {
		for _, rule := range settings.Section("url").Subsections {
			for _, prefix := range rule.Options.GetAll("insteadOf") {
				if strings.HasPrefix(url, prefix) && len(prefix) > longest {
					rewritten, longest = rule.Name+url[len(prefix):], len(prefix)
				}
			}
		}
	}
	if !strings.Contains(rewritten, ":") && !filepath.IsAbs(rewritten) {
		return filepath.Join(c.root, rewritten)
	}
	return rewritten
}

// resolve returns where a reference points, or the zero hash.
func (c *checkout) resolve(name plumbing.ReferenceName) plumbing.Hash {
	if name != "" {
		if ref, err := c.repo.Reference(name, true); err == nil {
			return ref.Hash()
		}
	}
	return plumbing.ZeroHash
}
