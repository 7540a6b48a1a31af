package history

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
)

// summaryOf is how the log shows a line.
func summaryOf(line cmdline.Line, project string) string {
	if line.Text == "" {
		return agentStarts
	}
	commands, whole := line.AgentsCommands()
	commands, innerWhole := cmdline.Unwrap(commands, line.Env)
	if !whole || !innerWhole {
		commands = append(commands, cmdline.Command{Argv: []string{cmdline.Unknown}})
	}
	mounts := files.ReadMounts()
	inProject := func(dir, word string) string { return pathIn(mounts, project, dir, word) }
	return cmdline.Summary(commands, isProgram, inProject)
}

// isProgram is true of one that is installed, and of a name such as PowerShell's Set-Content.
func isProgram(name string) bool {
	if strings.Contains(name, "/") {
		return files.Exists(name)
	}
	verb, noun, _ := strings.Cut(name, "-")
	cmdletVerbs := strings.Fields("Add Clear Copy Get Move New Out Remove Rename Select Set Write")
	isCmdlet := slices.Contains(cmdletVerbs, verb) && cmdline.IsPlainWord(strings.ToLower(noun))
	return isCmdlet || shimdir.OnPath(name) != ""
}

// pathIn returns the path, from a project's root, of a file that a word names there, or "".
func pathIn(mounts files.Mounts, project, dir, word string) string {
	lacksFolder := dir == "" && !filepath.IsAbs(word)
	if word == "" || !cmdline.IsKnown(word) || lacksFolder {
		return ""
	}
	path := filepath.Clean(word)
	if !filepath.IsAbs(word) {
		path = filepath.Join(dir, word)
	}
	if !files.Within(path, project) {
		return ""
	}
	// Another mount may not answer, and the command may be the one that takes it away.
	if mount := mounts.Between(project, path); mount != "" {
		path = mount
	} else if !files.Exists(path) {
		return ""
	}
	relative, _ := filepath.Rel(project, path)
	return filepath.ToSlash(relative)
}
