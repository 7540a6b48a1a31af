package places

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// ProjectOf returns the project that a real folder belongs to: the enclosing repository,
// or else the folder itself. It returns "" for HOME, a folder above it or the system's.
func (d Dirs) ProjectOf(dir string) string {
	if root := d.RepositoryOf(dir); root != "" {
		return root
	}
	if d.isTooWide(dir) {
		return ""
	}
	return dir
}

// RepositoryOf returns the root of the repository around a real path, or "". A HOME
// that is under git, as for dotfiles, does not count.
func (d Dirs) RepositoryOf(path string) string {
	if root := files.RepositoryRoot(path); !d.isTooWide(root) {
		return root
	}
	return ""
}

func (d Dirs) isTooWide(dir string) bool {
	return dir == "" || files.Within(Real("", d.Home), dir) || slices.Contains(systemPlaces([]string{dir}), dir)
}

// RecordedProject returns the project that gets a checkpoint when an agent works in a real folder, or else why there is none.
func (d Dirs) RecordedProject(dir string) (project, whyNot string) {
	if root := d.RepositoryOf(dir); root != "" && d.whyNotRecorded(root, true) == "" && !d.holdsCredentials(dir) {
		return root, ""
	}
	if whyNot = d.whyNotRecorded(dir, false); whyNot != "" {
		return "", whyNot
	}
	return dir, ""
}

func (d Dirs) whyNotRecorded(dir string, isRepository bool) string {
	isIt := func(folder string) bool { return files.Same(folder, dir) }
	switch {
	case d.isTooWide(dir) || slices.Contains([]string{"/home", "/Users"}, filepath.Dir(dir)):
		return "it is a home, a folder above one, or the system's"
	case slices.ContainsFunc(d.Temps(), isIt):
		return "it is the temporary directory"
	case d.holdsCredentials(dir) || d.holdsSettings(dir, isRepository):
		return "it holds settings or credentials"
	case slices.ContainsFunc(d.Personal(), isIt):
		return "it is one of your standard folders"
	}
	return ""
}

func (d Dirs) holdsCredentials(dir string) bool {
	return slices.ContainsFunc(slices.Concat(credentialFolders, moreCredentials), func(name string) bool {
		folder := filepath.Join(d.Home, name)
		return files.Exists(folder) && files.Within(dir, Real("", folder))
	})
}

// holdsSettings is true of all in HOME's hidden folders, and in the system's. A repository deeper
// in one is a project all the same, as an editor's settings or an agent's work trees are.
func (d Dirs) holdsSettings(dir string, isRepository bool) bool {
	isIn := func(folders ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(dir, folder) })
	}
	if isIn(Real("", d.State), Real("", d.Config)) {
		return true
	}
	home := Real("", d.Home)
	if !isIn(home) {
		return !isRepository && (isIn(Real("", filepath.Dir(d.Config))) || isIn(systemTrees...) && !isIn(workTrees...))
	}
	top, rest, _ := strings.Cut(filepath.ToSlash(relative(home, dir)), "/")
	isSynced := strings.HasPrefix(rest, "CloudStorage/") || strings.HasPrefix(rest, "Mobile Documents/")
	isHidden := strings.HasPrefix(top, ".") || top == "AppData" || top == "Library" && !isSynced
	return isHidden && (!isRepository || rest == "")
}

// systemTrees belong to the system with all that they hold, but for the workTrees, where containers keep projects.
var (
	systemTrees = []string{
		"/bin", "/boot", "/dev", "/etc", "/lib", "/nix", "/proc", "/run", "/sbin", "/snap", "/sys", "/usr", "/var/cache", "/var/lib", "/var/log",
		"/Applications", "/Library", "/System", "/opt/homebrew", "/private/etc", `C:\Windows`,
	}
	workTrees = []string{"/usr/src", "/usr/local/src", "/usr/app", "/dev/shm", "/run/media", dataVolume}
)
