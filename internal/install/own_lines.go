package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
)

// OwnLines is what a startup file holds besides agentsh's blocks, comments and empty lines.
type OwnLines struct {
	path string
	Text string
	// FollowTopBlock: the file has a top block, and nothing runs before that.
	FollowTopBlock bool
}

// ReadOwnLines finds none in a file that cannot be read.
func ReadOwnLines(path string) (own OwnLines) {
	text, _ := files.Read(path)
	var kept strings.Builder
	inBlock := false
	for line := range strings.Lines(string(text)) {
		position, _, opens := marker(line, opener)
		_, _, closes := marker(line, closer)
		switch trimmed := strings.TrimSpace(line); {
		case opens:
			inBlock = true
			own.FollowTopBlock = own.FollowTopBlock || position == top && kept.Len() == 0
		case closes:
			inBlock = false
		case !inBlock && trimmed != "" && trimmed[0] != '#':
			kept.WriteString(line)
		}
	}
	own.path, own.Text = path, kept.String()
	return own
}

// OnlySet reports whether the lines, and the files that they source, surely do no more than set up the shell.
// Such a file neither prints nor leaves the folder.
func (own OwnLines) OnlySet(home string) bool {
	return own.runOnly(inert+" alias set setopt shopt unsetopt", home, deepest)
}

// OnlyAssign reports whether the lines, and the files that they source, surely set nothing but plain variables.
func (own OwnLines) OnlyAssign(home string) bool {
	if own.Text == "" {
		return true
	}
	for line := range Lines(own.path, home) {
		// Neither a function nor these special variables show among the commands.
		if (cmdline.Line{Text: line.Text}).Mentions("()", "function ", "CDPATH", "cdpath", "aliases", "options") {
			return false
		}
	}
	return own.runOnly(inert, home, deepest)
}

const (
	// inert commands neither print nor change what a line means.
	inert   = ": [ for return test true ulimit umask unset"
	deepest = 3
)

func (own OwnLines) runOnly(allowed, home string, depth int) bool {
	if own.Text == "" {
		return true
	}
	commands, whole := cmdline.Line{Text: own.Text, Env: proc.EnvOf("HOME=" + home)}.Commands()
	return whole && depth > 0 && !slices.ContainsFunc(commands, func(c cmdline.Command) bool {
		if path, isSourced := c.Sourced(); isSourced {
			return !filepath.IsAbs(path) || !cmdline.IsKnown(path) || !ReadOwnLines(path).runOnly(allowed, home, depth-1)
		}
		return !slices.Contains(strings.Fields(allowed), c.Argv[0])
	})
}

// MustRunAsItIs reports whether the file would do something else if it were sourced with another stdout.
func (own OwnLines) MustRunAsItIs(home string) bool {
	commands, _ := cmdline.Line{Text: own.Text}.Commands()
	switch {
	case strings.Contains(own.Text, "$0"), strings.Contains(own.Text, "${0"):
		return true // in zsh, that would be the file's name
	case slices.ContainsFunc(commands, cmdline.Command.SetsErrexit):
		return true // zsh unsets that option as it leaves the file
	}
	return holdsStdoutOrTraps(own.path, home)
}

// holdsStdoutOrTraps reports whether a file may redirect stdout with exec, keep a copy of it in a background
// job, or set a trap that agentsh's would replace. It goes by words, as Hazards does.
func holdsStdoutOrTraps(path, home string) bool {
	for line := range Lines(path, home) {
		for _, word := range strings.FieldsFunc(line.Text, func(r rune) bool { return strings.ContainsRune(" \t;()", r) }) {
			endsJob := strings.HasSuffix(strings.TrimRight(word, "!|"), "&") && !strings.HasSuffix(word, "&&")
			redirects := word == "exec" && strings.Contains(line.Text, ">")
			if endsJob || redirects || slices.Contains([]string{"coproc", "DEBUG", "TRAPDEBUG", "RETURN"}, word) {
				return true
			}
		}
	}
	return false
}
