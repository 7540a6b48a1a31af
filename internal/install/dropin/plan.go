package dropin

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/files"
)

// Change is what one file needs.
type Change struct {
	Agent *rules.Module
	Path  string
	// Removes: our part goes. With Delete, that is the whole file.
	Create, Removes, Delete bool
	// IsShared: the file is the person's. IsOffer: it has nothing of ours yet, so they are asked apart.
	IsShared, IsOffer bool
	// Obstacle, if not nil, is why the change cannot be made.
	Obstacle error
	// Text is what we put there.
	Text string

	folder, before, after string
	isProgram             bool
}

// receipt says where an agent's files were put. It stays if the person deletes them, so that they do not come back.
type receipt struct {
	Folder string `json:"folder"`
	// Made are the folders and shared files that were not there before.
	Made []string `json:"made,omitempty"`
}

func (s Set) receiptPath(m *rules.Module) string {
	return filepath.Join(s.folder(), filepath.Base(m.Name)+".json")
}

func (s Set) receipt(m *rules.Module) (r receipt) {
	text, _ := files.ReadCache(s.receiptPath(m))
	_ = json.Unmarshal(text, &r)
	return r
}

// Agents returns those that have hooks. On Windows none has been run.
func (s Set) Agents() (list []*rules.Module) {
	for _, m := range s.Config.Catalog.Modules {
		if m.Hooks.Exist() && runtime.GOOS != "windows" && s.Dirs.Home != "" && s.Config.Catalog.Find(m.Name) == m {
			list = append(list, m)
		}
	}
	return list
}

func (s Set) folderOf(m *rules.Module) string {
	if chosen := s.Env.Get(m.Hooks.FolderVariable); filepath.IsAbs(chosen) {
		return filepath.Clean(chosen)
	}
	rest, isInConfig := strings.CutPrefix(m.Hooks.Folder, "~/.config/")
	if config := s.Env.Get("XDG_CONFIG_HOME"); isInConfig && filepath.IsAbs(config) {
		return filepath.Join(config, rest)
	}
	return s.Dirs.Expand(m.Hooks.Folder)
}

// IsInstalled reports whether an agent with hooks is.
func (s Set) IsInstalled(m *rules.Module) bool {
	if files.Exists(s.folderOf(m)) {
		return true
	}
	_, err := exec.LookPath(m.Hooks.Program)
	return err == nil
}

// Plan returns the changes that give each installed agent its hooks, or take them away.
func (s Set) Plan(remove bool) (changes []Change) {
	for _, m := range s.Agents() {
		switch {
		case remove, !s.Config.For(m.Name).Checkpoints:
			changes = append(changes, s.removal(m)...)
		case s.IsInstalled(m):
			changes = append(changes, s.Missing(m)...)
		}
	}
	return changes
}

// Missing returns what an agent needs for its hooks to call agentsh, or only the first obstacle.
func (s Set) Missing(m *rules.Module) (changes []Change) {
	return s.missingIn(m, s.folderOf(m))
}

func (s Set) missingIn(m *rules.Module, folder string) (changes []Change) {
	for _, file := range filesInUse(m, folder) {
		c := s.addition(m, folder, file)
		if c.Obstacle != nil {
			return []Change{c}
		}
		if c.after != c.before {
			changes = append(changes, c)
		}
	}
	return changes
}

// filesInUse leaves only one of the shared files.
func filesInUse(m *rules.Module, folder string) (list []rules.HookFile) {
	var shared *rules.HookFile
	for _, file := range m.Hooks.Files {
		switch {
		case !file.IsShared:
			list = append(list, file)
		case shared == nil, !files.Exists(filepath.Join(folder, shared.Path)):
			shared = &file
		}
	}
	if shared != nil {
		list = append(list, *shared)
	}
	return list
}

func changeOf(m *rules.Module, folder string, file rules.HookFile) Change {
	c := Change{Agent: m, Path: filepath.Join(folder, file.Path), IsShared: file.IsShared, folder: folder}
	text, err := files.Read(c.Path)
	c.before = string(text)
	c.Create = errors.Is(err, fs.ErrNotExist)
	if err != nil && !c.Create {
		c.Obstacle = files.Cause(err)
	}
	return c
}

// ErrReadOnly is the Obstacle of a file that something else manages.
var ErrReadOnly = errors.New("is read-only")

func (s Set) addition(m *rules.Module, folder string, file rules.HookFile) Change {
	c := changeOf(m, folder, file)
	if c.Obstacle != nil {
		return c
	}
	c.isProgram = file.Form == rules.Script
	c.Text, c.Obstacle = s.content(m, file)
	switch {
	case file.IsShared:
		c.IsOffer = !isOurs(c.before)
		c.after, c.Obstacle = withEntries(cmp.Or(c.before, emptyFile), file.Form, m.Hooks.Events.All(), s.group(m))
	case c.Create, isOurs(c.before):
		c.after = c.Text
	default:
		c.Obstacle = errors.New("is not agentsh's, and stays as it is")
	}
	if c.Obstacle == nil && c.after != c.before && !files.Writable(c.Path) {
		c.Obstacle = ErrReadOnly
	}
	return c
}

func (s Set) removal(m *rules.Module) (changes []Change) {
	r := s.receipt(m)
	for _, folder := range slices.Compact([]string{s.folderOf(m), cmp.Or(r.Folder, s.folderOf(m))}) {
		for _, file := range m.Hooks.Files {
			c := changeOf(m, folder, file)
			if !isOurs(c.before) {
				continue
			}
			c.Removes = true
			c.Delete = !file.IsShared
			if file.IsShared {
				c.after, c.Obstacle = withEntries(c.before, file.Form, nil, group{})
				c.Delete = c.after == emptyFile && slices.Contains(r.Made, c.Path)
			}
			if c.Obstacle == nil && !files.Writable(c.Path) {
				c.Obstacle = ErrReadOnly
			}
			if c.after != c.before {
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// Apply makes the change, unless the file has changed since it was planned.
func (s Set) Apply(c *Change) error {
	switch now, _ := files.Read(c.Path); {
	case !c.Delete && string(now) == c.after:
		return nil // Renew has been there
	case string(now) != c.before:
		return &files.Error{Path: c.Path, Err: errors.New("has changed in the meantime; run the command again")}
	}
	if c.Delete {
		return s.delete(c)
	}
	if !c.Removes {
		if err := s.noteIn(c); err != nil {
			return err
		}
	}
	if !c.isProgram {
		return files.Rewrite(c.Path, []byte(c.after))
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	return files.Write(c.Path, []byte(c.after), 0o755)
}

// noteIn adds a change to the agent's receipt.
func (s Set) noteIn(c *Change) error {
	r := s.receipt(c.Agent)
	r.Folder = c.folder
	for path := c.Path; !files.Exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		r.Made = append(r.Made, path)
	}
	return files.WriteCache(s.receiptPath(c.Agent), []byte(encode(r, "")))
}

func (s Set) delete(c *Change) error {
	if err := os.Remove(c.Path); err != nil {
		return err
	}
	made := s.receipt(c.Agent).Made
	for dir := filepath.Dir(c.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		// Remove refuses a folder that is not empty.
		if !slices.Contains(made, dir) || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}
