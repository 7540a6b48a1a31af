package cmdline

import (
	"slices"
	"strings"
)

// Write is a word that may name a file that a command changes. Most such words name none.
type Write struct {
	// Dir is where the word starts from, or empty if that is not known.
	Dir, Word string
	// IsSure: the command is known to write that file, and not only to be given it.
	IsSure bool
	// IsPath: it is one even if there is no such file yet. A script of sed is not told from the files after it.
	IsPath bool
	// IsOfName: if the word names a link, that is meant, and not where it leads.
	IsOfName bool
}

// Writes returns those of the commands' redirections, and the arguments of each that is not known only to read.
func Writes(commands []Command) (list []Write) {
	var loops []Write
	hasUnknown := false
	for _, c := range commands {
		own := slices.Concat(c.Redirections, c.writtenArguments())
		hasUnknown = hasUnknown || slices.ContainsFunc(own, func(w Write) bool { return !IsKnown(w.Word) })
		list = append(list, own...)
		if c.Argv[0] == "for" {
			for _, word := range c.Args() {
				loops = append(loops, Write{Dir: c.Dir, Word: word})
			}
		}
	}
	if hasUnknown {
		list = append(list, loops...) // that word may be a loop's variable
	}
	return slices.DeleteFunc(list, func(w Write) bool { return w.Word == "" || !IsKnown(w.Word) })
}

func (c Command) writtenArguments() (list []Write) {
	c.Output = ""
	if _, isSourced := withoutBuiltin(c).Sourced(); isSourced || c.OnlyReads() {
		return nil
	}
	sure := c.surelyWritten()
	isOfName := isAmong(c.Program(), "rm unlink mv ln")
	for _, arg := range c.Args() {
		for _, word := range pathsIn(arg) {
			w := Write{Dir: c.Dir, Word: word, IsSure: slices.Contains(sure, word), IsOfName: isOfName}
			w.IsPath = w.IsSure && !isAmong(c.Program(), "sed perl ruby")
			list = append(list, w)
		}
	}
	return list
}

// pathsIn returns what may be a path in an argument: all of it, or the value of --out=PATH, of=PATH or -o/PATH.
func pathsIn(arg string) (words []string) {
	if !IsOption(arg) {
		words = append(words, arg)
	}
	if _, value, hasValue := strings.Cut(arg, "="); hasValue {
		return append(words, value)
	}
	if IsOption(arg) && !strings.HasPrefix(arg, "--") && strings.Contains(arg[2:], "/") {
		words = append(words, arg[2:])
	}
	return words
}

// surelyWritten returns the files that a well-known program overwrites. What it does not know, it leaves out.
func (c Command) surelyWritten() (words []string) {
	args := c.Args()
	switch c.Program() {
	case "tee", "sponge", "rm", "unlink", "mv":
		return Syntax{}.Parse(args).Operands
	case "truncate", "shred":
		return Syntax{Valued: "rsn", Long: "reference= size= random-source="}.Parse(args).Operands
	case "cp", "install", "ln":
		p := Syntax{Valued: "tmogS", Long: "target-directory="}.Parse(args)
		if len(p.Operands) > 1 && !p.Has("t") && !p.Has("target-directory") {
			return p.Operands[len(p.Operands)-1:]
		}
	case "sed":
		if slices.ContainsFunc(args, editsInPlace) {
			return Syntax{Valued: "ef", Long: "expression= file="}.Parse(args).Operands
		}
	case "perl", "ruby":
		// An -i after the script is the script's own, and often names a key.
		fromScript := Syntax{Valued: "eEI", InOrder: true}.Parse(args).Operands
		if slices.ContainsFunc(args[:len(args)-len(fromScript)], editsInPlace) {
			return Syntax{Valued: "ef"}.Parse(args).Operands
		}
	case "ssh-keygen":
		onlyPrints := slices.Contains(args, "-l") || slices.Contains(args, "-y")
		if !onlyPrints && (slices.Contains(args, "-t") || slices.Contains(args, "-N")) {
			return valuesOf(args, "-f")
		}
	case "curl", "sort", "gpg", "age":
		return valuesOf(args, "-o --output")
	case "wget":
		return valuesOf(args, "-O --output-document")
	}
	return valuesOf(args, "of -out -keyout --out --output")
}

// editsInPlace is true of -i, -i.bak, -pi and the like.
func editsInPlace(arg string) bool {
	const withoutValue = "0Eanplrswz"
	isShort := IsOption(arg) && strings.HasPrefix(strings.TrimLeft(arg[1:], withoutValue), "i")
	return isShort || strings.HasPrefix(arg, "--in-place")
}

func valuesOf(args []string, options string) (values []string) {
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case !isAmong(name, options):
		case hasValue:
			values = append(values, value)
		case IsOption(name) && i+1 < len(args):
			values = append(values, args[i+1])
		}
	}
	return values
}
