// Package config loads the user's folder: config.toml, modules and plugins.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash"
	"hash/fnv"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/modules"
)

// FileName is the name of the settings file in the configuration folder.
const FileName = "config.toml"

// Config is everything that the user's files and the built-in modules say.
type Config struct {
	Dir     string
	Catalog rules.Catalog
	Update  Update
	// Plugins are the shell scripts in agents/.
	Plugins []string
	// Problems has an entry for each file that was skipped, or that has an undecodable value.
	Problems []error
	// RulesInDoubt is the problem of a settings file that may hold rules for the guard.
	RulesInDoubt error
	// Sources are the files and folders that were read, and Stamp changes
	// when they or the built-in modules do.
	Sources []string
	Stamp   hash.Hash64

	reachSh *bool
	shell   Settings
	agents  map[string]Settings
}

// For returns the settings for an agent's module, or the general ones for "".
func (c *Config) For(id string) Settings {
	if own, ok := c.agents[id]; ok {
		return own
	}
	return c.shell
}

// AnyGuard returns the rules of all agents together.
func (c *Config) AnyGuard() Guard {
	all := c.shell.Guard.enabled()
	for _, id := range slices.Sorted(maps.Keys(c.agents)) {
		all = all.With(c.agents[id].Guard)
	}
	return all
}

// ReachesSh reports whether ENV is to be exported: as the user says, or else if an agent that needs it is installed.
func (c *Config) ReachesSh(dirs places.Dirs) bool {
	if c.reachSh != nil {
		return *c.reachSh
	}
	for _, m := range c.Catalog.Modules {
		for _, path := range m.ReadsENV {
			if files.Exists(dirs.Expand(path)) {
				return true
			}
		}
	}
	return false
}

// AgentsSettings returns the absolute paths of the files that the modules name as their agents' settings.
func (c *Config) AgentsSettings(dirs places.Dirs) (paths []string) {
	for _, m := range c.Catalog.Modules {
		for _, name := range m.Settings {
			if path := dirs.Expand(name); filepath.IsAbs(path) {
				paths = append(paths, path)
			}
			paths = append(paths, dirs.Relocated(name, m.Hooks.Folder, m.Hooks.FolderVariable)...)
		}
	}
	return paths
}

// Err joins the problems.
func (c *Config) Err() error { return errors.Join(c.Problems...) }

// Load reads the folder dir, which may be empty or absent. It always returns
// a usable Config: a bad file is skipped, and listed in Problems.
func Load(dir string) *Config {
	c := &Config{Dir: dir, shell: defaultSettings(), Update: Update{IntervalDays: 7}}
	c.Catalog.NameVariables = []string{rules.NameVariable}
	builtin, checksum := modules.Builtin()
	c.Stamp = fnv.New64a()
	fmt.Fprint(c.Stamp, checksum)

	var undecodable []error
	_, err := os.Lstat(dir)
	if err == nil {
		c.Sources = []string{dir}
		undecodable = c.loadModules()
		c.findPlugins()
	}
	c.Catalog.Modules = slices.Grow(c.Catalog.Modules, len(builtin))
	for i := range builtin {
		c.Catalog.Modules = append(c.Catalog.Modules, &builtin[i])
	}
	if err == nil {
		c.loadSettings()
	}
	// These come last, since the settings excuse an unknown agent while any module has a problem.
	c.Problems = append(c.Problems, undecodable...)
	return c
}

func (c *Config) read(path string) ([]byte, error) {
	text, err := files.ReadText(path)
	if !errors.Is(err, fs.ErrNotExist) {
		c.Sources = append(c.Sources, path)
		fmt.Fprintf(c.Stamp, "%s\x00%s\x00", path, text)
	}
	return text, err
}

// list returns the files of a subfolder that have one of the endings. That
// leaves out editors' backups; hidden files are left out too.
func (c *Config) list(folder string, endings ...string) (paths []string) {
	folder = filepath.Join(c.Dir, folder)
	if _, err := os.Lstat(folder); err != nil {
		return nil
	}
	c.Sources = append(c.Sources, folder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		c.Problems = append(c.Problems, &files.Error{Path: folder, Err: files.Cause(err)})
	}
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && slices.Contains(endings, strings.ToLower(filepath.Ext(name))) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// loadModules returns the faults of the files that it has loaded in spite of them.
func (c *Config) loadModules() (undecodable []error) {
	for _, path := range c.list("modules", ".json") {
		var file rules.File
		text, err := c.read(path)
		if err == nil {
			file, err = rules.Parse(path, text)
		}
		if err != nil {
			c.Problems = append(c.Problems, err)
			continue
		}
		if len(c.Catalog.Modules)+len(file.Modules) > rules.MaxModules {
			tooMany := fmt.Errorf("passes the limit of %d modules; it and later files are skipped", rules.MaxModules)
			c.Problems = append(c.Problems, &files.Error{Path: path, Err: tooMany})
			break
		}
		c.Catalog.Add(file, path)
		if err := tree.UndecodableInJSON(path, text); err != nil {
			undecodable = append(undecodable, err)
		}
	}
	slices.SortStableFunc(c.Catalog.Modules, func(a, b *rules.Module) int { return cmp.Compare(a.Rank(), b.Rank()) })
	return undecodable
}

func (c *Config) findPlugins() {
	for _, path := range c.list("agents", ".sh", ".fish") {
		if _, err := files.Regular(path); err != nil {
			c.Problems = append(c.Problems, err)
			continue
		}
		c.Plugins = append(c.Plugins, path)
		fmt.Fprint(c.Stamp, path)
	}
}

func (c *Config) loadSettings() {
	path := filepath.Join(c.Dir, FileName)
	text, err := c.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err == nil {
		err = errors.Join(c.applySettings(path, text), tree.UndecodableInTOML(path, text))
	}
	if err == nil {
		return
	}
	c.Problems = append(c.Problems, err)
	c.shell.Undo.InDoubt = true
	for id, own := range c.agents {
		own.Undo.InDoubt = true
		c.agents[id] = own
	}
	mentions := func(key string) bool { return bytes.Contains(text, []byte(key)) }
	if text == nil || slices.ContainsFunc([]string{"guard", "deny", "protect", "packs"}, mentions) {
		c.RulesInDoubt = err
	}
}
