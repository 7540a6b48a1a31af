package cmdline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// readers cannot change a file, unless a redirection does. Any other program is taken to.
const readers = ": [ basename cat cd cmp cut df diff dirname du echo egrep eval exit false fgrep file for grep head jq ls nl od popd " +
	"printf pushd pwd readlink realpath return rg stat tail test tr true type wc which"

// gitReaders are git's subcommands of that kind.
const gitReaders = "blame describe diff grep log ls-files ls-tree rev-parse shortlog show status"

// plumbing is what harnesses put around a command.
const plumbing = `: . [ alias break builtin continue eval exit false jobs pgrep pwd return set setopt shopt source trap true unalias unset unsetopt`

// withSubcommands are the programs whose first words choose what they do. Those of any other may be a secret.
const withSubcommands = "agentsh apt apt-get brew bun bundle cargo composer deno docker dotnet gh git go gradle helm just kubectl make mix mvn npm npx " +
	"pip pip3 pnpm podman poetry rails rake systemctl terraform uv yarn"

// withClusters take several options in one word, as in -rf, and no secret that way.
const withClusters = "chmod cp git ln ls mkdir mv rm rsync tar"

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// isWrapper is true of a command that only starts another, which Unwrap lists too.
func isWrapper(c Command) bool {
	_, launches := Launched(c)
	_, hasLine := LineOf(c)
	return launches || hasLine
}

// OnlyReads reports whether a command surely changes no file in its folder. What it starts is not looked at.
func (c Command) OnlyReads() bool {
	writesByOption := func(arg string) bool {
		return strings.HasPrefix(arg, "--output") || isAmong(arg, "-delete -exec -execdir -ok -okdir -fls") || strings.HasPrefix(arg, "-fprint")
	}
	switch name := c.Program(); {
	case c.Output != "":
		// A harness notes the folder that its command has ended in.
		return isAmong(name, "pwd pgrep jobs") && filepath.IsAbs(c.Output) && !strings.HasPrefix(c.Output, c.Dir)
	case name == "git":
		return len(c.Argv) > 1 && isAmong(c.Argv[1], gitReaders) && !slices.ContainsFunc(c.Argv, writesByOption)
	case name == "trap":
		// A harness's own only notes the status and the folder, or exits.
		return len(c.Argv) < 3 || actionOnlyReads(c)
	case name == "find":
		return !slices.ContainsFunc(c.Argv, writesByOption)
	case name == "sed":
		return len(c.Argv) > 2 && c.Argv[1] == "-n" && strings.Trim(c.Argv[2], "0123456789,$p") == "" && !slices.ContainsFunc(c.Argv[2:], IsOption)
	default:
		return isWrapper(c) || isAmong(name, readers+" jobs pgrep")
	}
}

func actionOnlyReads(trap Command) bool {
	action := trap.Argv[len(trap.Argv)-2]
	if trap.Argv[1] != "--" {
		action = trap.Argv[1]
	}
	if action == "-" {
		return true
	}
	commands, whole := Line{Text: action, Dir: trap.Dir}.Commands()
	return whole && !slices.ContainsFunc(commands, func(c Command) bool { return !c.OnlyReads() })
}

// Summary writes commands with only their programs, subcommands and options' names, and the words that name a path.
// isProgram vouches for a program's name. pathOf returns how a word is shown as a path, or "".
func Summary(commands []Command, isProgram func(name string) bool, pathOf func(dir, word string) string) string {
	const mostCommands = 8
	var parts []string
	for _, c := range commands {
		text := summaryOf(c, isProgram, pathOf)
		isIdle := isAmong(c.Program(), plumbing) && text == c.Program()
		if !isWrapper(c) && !isIdle && text != "" && len(parts) < mostCommands {
			parts = slices.Compact(append(parts, text))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), Hidden)
}

func summaryOf(c Command, isProgram func(string) bool, pathOf func(dir, word string) string) string {
	const mostWords, mostLookedAt, longestSubcommand = 6, 32, 16
	name, args := c.Program(), fromSubcommand(c)
	words := []string{pathOf(c.Dir, c.Argv[0])}
	switch {
	case strings.Contains(c.Argv[0], "/") && words[0] != "":
	case isAmong(name, readers+" "+plumbing+" export read") || IsKnown(name) && isProgram(c.Argv[0]):
		words[0] = name
	default:
		words[0] = Hidden
	}
	for len(args) > 0 && isAmong(name, withSubcommands) && IsPlainWord(args[0]) && !IsOption(args[0]) && len(args[0]) <= longestSubcommand {
		words, args = append(words, args[0]), args[1:]
		hasVerb := name == "git" && len(args) > 0 && isAmong(words[1], "stash worktree remote submodule") && isAmong(args[0], gitVerbs)
		if hasVerb && len(words) == 2 {
			continue
		}
		if len(words) > 2 || !isAmong(words[1], "run compose") || name == "docker" && words[1] == "run" {
			break
		}
	}
	hasOptions := words[0] != Hidden && !isAmong(name, "echo printf export") && !isAmong(name, plumbing)
	for _, word := range args[:min(len(args), mostLookedAt)] {
		hasOptions = hasOptions && word != "--"
		switch path := pathOf(c.Dir, word); {
		case len(words) >= mostWords:
		case path != "":
			words = append(words, Quote([]string{path}))
		case hasOptions && optionName(name, word) != "":
			words = append(words, optionName(name, word))
		}
	}
	if path := pathOf(c.Dir, c.Output); path != "" {
		operator := ">"
		if c.Appends {
			operator = ">>"
		}
		words = append(words, operator, Quote([]string{path}))
	}
	return strings.Join(words, " ")
}

// fromSubcommand returns the arguments without git's own options, which would hide what it was told to do.
func fromSubcommand(c Command) []string {
	if c.Program() != "git" {
		return c.Args()
	}
	own := Syntax{Valued: "Cc", Long: "git-dir= work-tree= namespace= config-env= attr-source=", InOrder: true}
	if rest := own.Parse(c.Args()).Operands; len(rest) > 0 {
		return rest
	}
	return c.Args()
}

const gitVerbs = "add apply clear deinit drop foreach list move pop prune push remove rename set-url show update"

// optionName returns the name of an option without its value, or "" for a word that may be anything else.
func optionName(program, word string) string {
	const longestName, longestCluster = 24, 3
	isOf := func(text, letters string) bool { return text != "" && strings.Trim(text, letters) == "" }
	const lower = "abcdefghijklmnopqrstuvwxyz"
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		name, _, _ = strings.Cut(name, "=")
		if len(name) <= longestName && isOf(name, lower+"-") && name[0] != '-' {
			return "--" + name
		}
		return ""
	}
	letters, isShort := strings.CutPrefix(word, "-")
	switch {
	case !isShort || !isOf(letters, lower+strings.ToUpper(lower)):
		return ""
	case isAmong(program, withClusters) && len(letters) <= longestCluster:
		return word
	case isAmong(program, withSubcommands) && len(letters) == 1:
		return word
	}
	// How any other program reads such a word is not known, and in -pSECRET most of it is a value.
	return ""
}
