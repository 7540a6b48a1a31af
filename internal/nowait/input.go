package nowait

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/internal/startup/profile"
)

// A program takes the end of its input for "nobody is here", as it does in CI. A shell
// script's `read` takes it for the default answer, or asks again for ever. So a line gets
// a closed stdin only if it cannot be seen to reach such a read, and else keeps the terminal.

// Line is a line that an agent's shell is about to run.
type Line struct {
	cmdline.Line
	// Definitions are the shell's aliases and functions, as it lists them.
	Definitions string
	// IsTyped: a prompt follows it.
	IsTyped bool
}

// InputFor decides what a line gets for its stdin.
func InputFor(l Line, keeps func(variable string) bool) profile.Input {
	// A new shell needs the terminal, and bash gets it back only through its PROMPT_COMMAND.
	if l.IsTyped && strings.Contains(l.Text, "PROMPT_COMMAND") {
		return profile.Input{}
	}
	s := &search{line: l, seen: map[string]bool{}, programs: map[string]bool{}}
	if s.inText(l.Text, l.Dir, typed) {
		return profile.Input{}
	}
	variables, possible := s.consent()
	variables = slices.DeleteFunc(variables, func(v envvar.Variable) bool { return keeps(v.Name) })
	return profile.Input{Closed: possible, Variables: variables}
}

// origin says where a text comes from, and so how its doubtful parts count.
type origin int

const (
	// typed is the line itself. Its own `read` is the agent's question to nobody.
	typed origin = iota
	// defined is an alias or a function of the user's.
	defined
	// script is one that the line names. What it goes on to run by a computed name may ask.
	script
	// installed is a script on PATH, or a recipe. Most only find and start a program.
	installed
)

// search follows a line into all the shell code that it names.
type search struct {
	line Line
	seen map[string]bool
	// programs are those that would get the closed stdin, and folders where they run.
	programs map[string]bool
	folders  []string
}

// isNew bounds the search, and ends it where a script names itself.
func (s *search) isNew(key string) bool {
	const mostTexts = 200
	if s.seen[key] || len(s.seen) == mostTexts {
		return false
	}
	s.seen[key] = true
	return true
}

// inText reports whether shell code may need the terminal.
func (s *search) inText(text, dir string, from origin) bool {
	commands, whole := cmdline.Line{Text: text, Dir: dir, Env: s.line.Env}.Commands()
	if !whole && (from == typed || strings.Contains(text, "read ")) {
		return true
	}
	return slices.ContainsFunc(commands, func(c cmdline.Command) bool { return !c.HasInput && s.inCommand(c, from) })
}

func (s *search) inCommand(c cmdline.Command, from origin) bool {
	if c.Argv[0] == "exec" && len(c.Argv) > 1 && s.line.IsTyped && from <= defined {
		return true
	}
	if c.Argv[0] == "omz" && slices.Contains(c.Args(), "reload") {
		return true
	}
	if body, found := s.definition(c.Argv[0]); found && from <= defined && s.isNew("defined "+c.Argv[0]) {
		if s.inText(body, c.Dir, defined) {
			return true
		}
	}
	if inner, found := cmdline.Launched(c); found {
		return s.inCommand(inner, from)
	}
	// Of a project's many recipes, one that watches says nothing about the one that is asked for.
	if needsTerminal(c) || from != installed && watches(c) {
		return true
	}
	s.programs[c.Program()], s.folders = true, append(s.folders, c.Dir)
	script, isSourced := c.Sourced()
	switch name := c.Argv[0]; {
	case name == "read" || name == "select" || name == "vared":
		return from != typed && !cmdline.Syntax{Valued: "adinNptu"}.Parse(c.Args()).Has("u")
	case isSourced:
		return s.inScript(script, c.Dir, from)
	case cmdline.IsShell(c.Program()):
		return s.inShell(c, from)
	case !cmdline.IsKnown(name):
		return from != installed && from != defined
	}
	return s.inProgram(c, from) || s.inRecipes(c)
}

func (s *search) inShell(c cmdline.Command, from origin) bool {
	operands, isText := c.ShellOperands()
	switch {
	case len(operands) == 0:
		return false
	case isText:
		return s.inText(operands[0], c.Dir, max(from, script))
	}
	return s.inScript(operands[0], c.Dir, from)
}

// inScript is for a file that a shell is known to run. One that is not there may be about to be written.
func (s *search) inScript(name, dir string, from origin) bool {
	path := places.Real(dir, name)
	text, err := files.Read(path)
	if err != nil {
		isOptional := from != typed && cmdline.IsKnown(name) && (dir != "" || filepath.IsAbs(name))
		return from != installed && from != defined && !isOptional
	}
	return s.isNew(path) && s.inText(string(text), dir, max(from, script))
}

// inProgram looks into a program that is a shell script, and into any such that its arguments name by a path.
func (s *search) inProgram(c cmdline.Command, from origin) bool {
	if name := c.Argv[0]; strings.Contains(name, "/") {
		if path := places.Real(c.Dir, name); path == "" || isShellScript(path) {
			return s.inScript(name, c.Dir, from)
		}
	} else if s.inInstalled(name, c.Dir) || name == "git" && len(c.Argv) > 1 && s.inInstalled("git-"+c.Argv[1], c.Dir) {
		return true
	}
	return slices.ContainsFunc(c.Args(), func(arg string) bool {
		return strings.HasPrefix(arg, "./") && isShellScript(places.Real(c.Dir, arg)) && s.inScript(arg, c.Dir, from)
	})
}

func (s *search) inInstalled(name, dir string) bool {
	path := ""
	if s.isNew("installed " + name) {
		path = shimdir.OnPath(name)
	}
	return isShellScript(path) && s.inScript(path, dir, installed)
}

// isShellScript allows for a script without a #! line, which the shell runs itself.
func isShellScript(path string) bool {
	head := files.Head(path, 128)
	first, _, _ := bytes.Cut(head, []byte("\n"))
	interpreter, named := bytes.CutPrefix(first, []byte("#!"))
	if !named {
		info, err := os.Stat(path)
		return err == nil && info.Mode()&0o111 != 0 && len(head) > 0 && bytes.IndexByte(head, 0) < 0
	}
	return slices.ContainsFunc(strings.Fields(string(interpreter)), func(word string) bool { return cmdline.IsShell(proc.Base(word)) })
}

// inRecipes looks into the files of the programs that run shell code for a project. Any recipe counts, whichever is asked for.
func (s *search) inRecipes(c cmdline.Command) bool {
	var recipes []string
	dir := c.Dir
	switch c.Program() {
	case "make", "gmake":
		p := cmdline.Syntax{Valued: "Cf", Long: "directory= file="}.Parse(c.Args())
		dir = places.Real(dir, cmp.Or(p.Last("C", "directory").Value, "."))
		recipes = s.indentedLines(dir, p.Last("f", "file").Value, "GNUmakefile", "makefile", "Makefile")
	case "just":
		dir = cmp.Or(files.Nearest(dir, "justfile"), files.Nearest(dir, "Justfile"))
		recipes = s.indentedLines(dir, "justfile", "Justfile")
	case "npm", "pnpm", "yarn", "bun":
		dir = files.Nearest(dir, "package.json")
		manifest := filepath.Join(dir, "package.json")
		scripts := packageScripts(manifest)
		for i, name := range c.Args() {
			if hasWatcher(scripts[name], c.Args()[i+1:]) {
				return true
			}
		}
		if s.isNew(manifest) {
			recipes = slices.Collect(maps.Values(scripts))
		}
	}
	return slices.ContainsFunc(recipes, func(recipe string) bool { return s.inText(recipe, dir, installed) })
}

func (s *search) indentedLines(dir string, names ...string) (recipes []string) {
	for _, name := range names {
		path := places.Real(dir, name)
		text, err := files.Read(path)
		if err != nil || !s.isNew(path) {
			continue
		}
		for line := range strings.Lines(strings.ReplaceAll(string(text), "\\\n", " ")) {
			if line[0] == '\t' || line[0] == ' ' {
				recipes = append(recipes, strings.ReplaceAll(strings.TrimLeft(line, "\t @+-"), "$$", "$"))
			}
		}
	}
	return recipes
}

func packageScripts(path string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	if text, err := files.ReadText(path); err == nil {
		_ = json.Unmarshal(text, &manifest)
	}
	return manifest.Scripts
}

// definition returns the text of an alias, or the body of a function, from the shell's listing.
func (s *search) definition(name string) (body string, found bool) {
	listing := "\n" + s.line.Definitions
	if _, rest, found := strings.Cut(listing, "\nalias "+name+"="); found {
		quoted, _, _ := strings.Cut(rest, "\n")
		if commands, _ := (cmdline.Line{Text: ": " + quoted}).Commands(); len(commands) == 1 {
			return strings.Join(commands[0].Args(), " "), true
		}
	}
	_, rest, found := strings.Cut(listing, "\n"+name+" () ")
	body, _, _ = strings.Cut(rest, "\n}\n")
	return body + "\n}", found && !strings.Contains(body, "__agentsh_")
}
