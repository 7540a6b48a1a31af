package toolenv

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

const toolVersions = ".tool-versions"

// projectFiles make a folder a project of mise's. With only a file of another name, mise is not asked.
var projectFiles = []string{
	"mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml", "mise/config.toml",
	".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml", ".tool-versions",
}

// miseProject returns the nearest such folder, or "". The files in HOME are the person's general ones.
func (c Command) miseProject() (nearest string) {
	for _, name := range projectFiles {
		folder := files.Nearest(c.Dir, filepath.FromSlash(name))
		if len(folder) > len(nearest) && !files.Same(folder, c.Dirs.Home) {
			nearest = folder
		}
	}
	return nearest
}

// miseFile is a file that mise may read, and the folder that it is for.
type miseFile struct{ path, root string }

func (f miseFile) isNamedBy(path string) bool {
	return files.Same(path, f.root) || files.Same(path, f.path)
}

// isPlainList is true of a .tool-versions without templates, which can run nothing.
func (f miseFile) isPlainList() bool {
	text, err := files.Read(f.path)
	return filepath.Base(f.path) == toolVersions && err == nil && !hasTemplate(text)
}

func hasTemplate(text []byte) bool {
	return slices.ContainsFunc([]string{"{{", "{%", "{#"}, func(start string) bool {
		return bytes.Contains(text, []byte(start))
	})
}

// miseFiles are all that mise may read for a folder.
type miseFiles struct {
	// local are the configs in the folder and above it, and general those of the person and the system.
	local, general []miseFile
	// versions are lock files, and those such as .nvmrc.
	versions []string
}

func (m miseFiles) configs() (paths []string) {
	for _, file := range slices.Concat(m.local, m.general) {
		paths = append(paths, file.path)
	}
	return paths
}

// What mise may read in a folder, whatever MISE_ENV is, and in a folder of its own.
var (
	localPatterns = []string{"mise.*", ".mise.*", ".miserc.toml", ".rtx.*", ".tool-versions", ".*-version", ".nvmrc"}
	ownPatterns   = []string{"config.*", "mise.*", "miserc.toml", "settings.toml"}
)

func (c Command) findMiseFiles() (found miseFiles) {
	personal := cmp.Or(c.Env.Get("MISE_CONFIG_DIR"), c.xdgFolder("XDG_CONFIG_HOME", ".config", "mise"))
	add := func(configs *[]miseFile, root string, paths []string) {
		for _, path := range paths {
			if filepath.Ext(path) == ".toml" || filepath.Base(path) == toolVersions {
				*configs = append(*configs, miseFile{path, root})
			} else {
				found.versions = append(found.versions, path)
			}
		}
	}
	for _, own := range []string{personal, cmp.Or(c.Env.Get("MISE_SYSTEM_DIR"), "/etc/mise")} {
		add(&found.general, c.Dirs.Home, inOwnFolder(own))
	}
	add(&found.general, c.Dirs.Home, matching(c.Dirs.Home, toolVersions))
	for dir := c.Dir; ; dir = filepath.Dir(dir) {
		add(&found.local, dir, matching(dir, localPatterns...))
		add(&found.local, dir, matching(filepath.Join(dir, ".config"), "mise.*", "miserc.toml"))
		for _, name := range []string{"mise", ".mise", ".config/mise"} {
			if own := filepath.Join(dir, name); !files.Same(own, personal) {
				add(&found.local, dir, inOwnFolder(own))
			}
		}
		if dir == filepath.Dir(dir) {
			return found
		}
	}
}

func inOwnFolder(dir string) []string {
	return append(matching(dir, ownPatterns...), matching(filepath.Join(dir, "conf.d"), "*.toml")...)
}

// matching returns the files in a folder whose names match. It tries the usual names where it may not list them.
func matching(dir string, patterns ...string) (paths []string) {
	names, err := namesIn(dir)
	if errors.Is(err, fs.ErrPermission) {
		names = slices.Concat(projectFiles, []string{"config.toml", ".rtx.toml"})
	}
	for _, name := range names {
		matches := slices.ContainsFunc(patterns, func(pattern string) bool {
			isMatch, _ := filepath.Match(pattern, name)
			return isMatch
		})
		if matches && files.Exists(filepath.Join(dir, name)) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	slices.Sort(paths)
	return paths
}

func namesIn(dir string) ([]string, error) {
	// The dot keeps a pipe of that name from being opened.
	folder, err := os.Open(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(0)
}

// needingTrust returns the files that could run something.
func (c Command) needingTrust(found miseFiles) []miseFile {
	if c.renamesMiseFiles(found) {
		// Files of any name may count, so mise must call every folder trusted.
		return []miseFile{{}}
	}
	return slices.DeleteFunc(slices.Clone(found.local), miseFile.isPlainList)
}

func (c Command) renamesMiseFiles(found miseFiles) bool {
	byVariable := slices.ContainsFunc(c.environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "MISE_") && strings.Contains(nameOf(entry), "_FILENAME")
	})
	return byVariable || slices.ContainsFunc(found.configs(), func(path string) bool {
		text, _ := files.Read(path)
		return strings.HasSuffix(path, "miserc.toml") && bytes.Contains(text, []byte("_filename"))
	})
}

func (c Command) miseStateFolder() string {
	return cmp.Or(c.Env.Get("MISE_STATE_DIR"), c.xdgFolder("XDG_STATE_HOME", ".local/state", "mise"))
}

// miseState returns the folders that change when a file is trusted, or a tool is installed, or the reverse.
func (c Command) miseState() []string {
	data := cmp.Or(c.Env.Get("MISE_DATA_DIR"), c.xdgFolder("XDG_DATA_HOME", ".local/share", "mise"))
	return slices.Concat(
		matching(c.miseStateFolder(), "trusted-configs", "ignored-configs"),
		[]string{data},
		matching(filepath.Join(data, "installs"), "[^.]*"),
		matching(filepath.Join(data, "plugins"), "*"),
	)
}
