package toolpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agentsh/agentsh/internal/files"
)

// place is the folder in which a shell has read its startup files. Those may choose tools by it, as
// `mise activate` does. A wrong version is worse than a missing tool, so doubt leaves a folder out.
type place struct{ folder, home string }

// mayHaveChosen reports whether a folder of PATH may serve only the project at this place.
func (p place) mayHaveChosen(tools string) bool {
	if !p.mayBeProject(p.folder) {
		return false
	}
	root := files.RepositoryRoot(p.folder)
	// As for .venv/bin and node_modules/.bin.
	owner := filepath.Dir(filepath.Dir(tools))
	switch {
	case files.Within(tools, p.folder):
		return true
	case p.mayBeProject(root) && files.Within(tools, root):
		return true
	case p.mayBeProject(owner) && files.Within(p.folder, owner):
		return true
	}
	return p.isOneVersion(tools) && p.hasSettings()
}

// mayBeProject is false of HOME and of the folders above it.
func (p place) mayBeProject(folder string) bool {
	return filepath.IsAbs(folder) && filepath.Dir(folder) != folder && !files.Within(p.home, folder)
}

// isOneVersion is true of a folder that looks like one of several: a release, or an environment of Python's.
func (p place) isOneVersion(tools string) bool {
	for folder := tools; p.mayBeProject(folder); folder = filepath.Dir(folder) {
		if namesVersion(filepath.Base(folder)) {
			return true
		}
	}
	return files.Exists(filepath.Join(filepath.Dir(tools), "pyvenv.cfg"))
}

// namesVersion is true of 18, v20.1 and node@22, and of the folders in which managers keep versions by name.
func namesVersion(name string) bool {
	if slices.Contains([]string{"installs", "versions", "envs", "toolchains"}, name) {
		return true
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_@.", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.IndexFunc(strings.TrimPrefix(word, "v"), unicode.IsDigit) == 0
	})
}

// hasSettings reports whether the place or a folder above it has a file that could pin a version, or cannot tell.
func (p place) hasSettings() bool {
	for folder := p.folder; p.mayBeProject(folder); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil || slices.ContainsFunc(entries, mayPin) {
			return true
		}
	}
	return false
}

func mayPin(entry os.DirEntry) bool {
	name := entry.Name()
	if strings.HasPrefix(name, ".") {
		return !strings.HasPrefix(name, ".git")
	}
	return slices.Contains([]string{".toml", ".json", ".yml", ".yaml", ".lock", ".mod"}, filepath.Ext(name))
}
