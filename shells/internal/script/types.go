package script

import (
	"path/filepath"
	"strings"
)

// File is a startup file of one shell.
type File struct {
	Path string
	// RC marks the file that interactive shells read, and that skip_rc leaves.
	RC bool
	// TopOnly marks agentsh's own file, which has nothing to close.
	TopOnly bool
	// Unused marks a file that should have no blocks, but may from earlier.
	Unused bool
	// ReadsMark: the shell passes over a byte-order mark at the start.
	ReadsMark bool
	// Preamble, if not empty, is a regular expression for the lines that must stay first.
	Preamble string
}

// Block is a few lines in a startup file that load the hook. People keep them
// for years, so the hook must go on taking them.
type Block struct {
	File
	Top bool // at the file's top, and not at its end
	// Hook is the hook's path, which starts with $HOME in the block if it lies in Home.
	Hook, Home string
	// Word, if not empty, is the hook's path as a block has it already.
	Word string
}

// Lines fills in the forms of a block. Only the top of an rc file gets the line for skip_rc.
func (b Block) Lines(quote func(string) string, forms ...string) (list [][]string) {
	v := Values{"HOOK": b.hookWord(quote), "AT": "agentsh-end"}
	if b.Top {
		v["AT"] = "agentsh-top"
	}
	for _, form := range forms {
		var lines []string
		for line := range strings.Lines(v.Fill(form)) {
			if b.RC && b.Top || !strings.Contains(line, "__agentsh_skip_rc") {
				lines = append(lines, strings.TrimSuffix(line, "\n"))
			}
		}
		list = append(list, lines)
	}
	return list
}

// hookWord starts with $HOME where it can, so that dotfiles serve on other machines.
func (b Block) hookWord(quote func(string) string) string {
	rest, inHome := strings.CutPrefix(filepath.ToSlash(b.Hook), filepath.ToSlash(filepath.Clean(b.Home))+"/")
	switch {
	case b.Word != "":
		return b.Word
	case inHome && IsPlain(rest) && !strings.ContainsAny(rest, "$`\"!"):
		return `"$HOME/` + rest + `"`
	}
	return quote(b.Hook)
}

// Command is one of agentsh's commands, for completions.
type Command struct {
	Name, Help       string
	Flags, Arguments []Word
}

// Word is a flag or an argument.
type Word struct {
	Name, Help string
	// Choices are its values, if they are few.
	Choices []string
	// Switch marks a flag without a value, and Rest an argument that is another command.
	Switch, Rest bool
	// IsMoment: it takes an id or a time, which `agentsh moments` lists.
	IsMoment bool
}

// Start is one way to start a shell with a command.
type Start struct {
	Name string
	Args []string
}
