package guard

import (
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/undo"
)

// Loses returns what a command is about to destroy, and the command in short:
// the program that does it, and its subcommand.
func (g *Guard) Loses(dir string, argv []string) (loss undo.Loss, command string) {
	for calls := (call{Guard: g}).then(dir, argv); len(calls) > 0; calls = calls[1:] {
		c := calls[0]
		row := find(c.program)
		if row.loses != nil {
			if more := row.loses(c); len(more.Items)+len(more.Git) > 0 || more.Err != nil {
				loss.Add(more)
				command = c.short()
			}
		}
		if row.runs != nil {
			calls = append(calls, row.runs(c)...)
		}
	}
	return loss, command
}

// short names the call without an argument that could be a secret.
func (c call) short() string {
	if _, command := splitGlobals(c.args); c.program == "git" && command != nil {
		if _, known := gitCommandNamed(command[0]); known || slices.Contains(otherGitCommands, command[0]) {
			return "git " + command[0]
		}
	}
	return c.program
}

func items(paths []string, inPlace bool) (loss undo.Loss) {
	for _, path := range paths {
		loss.Items = append(loss.Items, undo.Item{Path: path, InPlace: inPlace})
	}
	return loss
}

func rmLoses(c call) (loss undo.Loss) {
	p := rmSyntax.parse(c.args)
	paths, recursive := c.removed()
	if c.ForScript && !recursive {
		return loss
	}
	for i, path := range paths {
		// rm itself refuses "." and "..", and without -r or -d any folder.
		if name := filepath.Base(p.operands[i]); path != "" && name != "." && name != ".." && (recursive || p.has("d", "dir") || !isFolder(path)) {
			loss.Items = append(loss.Items, undo.Item{Path: path, Alone: !recursive})
		}
	}
	return loss
}

// mv unlinks its target, and cp writes into it.
func transferLoses(c call) undo.Loss {
	if c.ForScript {
		return undo.Loss{}
	}
	return items(c.replaced(), c.program == "cp")
}
