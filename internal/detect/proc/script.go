package proc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Interpreters are the programs that take their identity from a script. A
// final * stands for any ending.
var Interpreters = []string{"node", "nodejs", "bun", "deno", "python*", "Python"}

// RenamedThread is the name that Node gives its main thread, and so to every
// program that is built on it.
const RenamedThread = "MainThread"

// valueOptions are the interpreters' options that take the next argument.
var valueOptions = []string{
	"-r", "--require", "--import", "--loader", "--experimental-loader", "--preload",
	"--env-file", "--conditions", "-C", "--cwd", "--title", "-W", "-X",
}

// NameMatches compares a whole name with a pattern that may end in *, in any case.
func NameMatches(pattern, name string) bool {
	if prefix, open := strings.CutSuffix(pattern, "*"); open {
		return name != "" && len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
	}
	return len(pattern) == len(name) && strings.EqualFold(pattern, name)
}

// FindScript fills in Script, Target and Operands. A relative script is looked
// up under cwd, unless that is empty.
func (p *Process) FindScript(cwd string) {
	if len(p.Args) == 0 {
		return
	}
	p.Operands = p.Args[1:]
	program := p.Program()
	if !slices.ContainsFunc(Interpreters, func(pattern string) bool { return NameMatches(pattern, program) }) {
		return
	}
	for i := 1; i < len(p.Args); i++ {
		switch arg := p.Args[i]; {
		case slices.Contains([]string{"-e", "--eval", "-p", "--print", "-c", "--run", "-"}, arg):
			return
		case arg == "-m" && i+1 < len(p.Args):
			p.Script, p.Operands = p.Args[i+1], p.Args[i+2:]
			return
		case slices.Contains(valueOptions, arg):
			i++
		case arg == "run" && (program == "bun" || program == "deno"):
			// What follows is a file, or else the name of a package's script.
			if i+1 < len(p.Args) && !strings.ContainsAny(p.Args[i+1], "/.-") {
				return
			}
		case !strings.HasPrefix(arg, "-"):
			p.Script, p.Target, p.Operands = arg, linkTarget(cwd, arg), p.Args[i+1:]
			return
		}
	}
}

func linkTarget(cwd, path string) string {
	if !strings.HasPrefix(path, "/") {
		if cwd == "" {
			return ""
		}
		path = cwd + "/" + path
	}
	if _, err := os.Readlink(path); err != nil {
		return ""
	}
	target, _ := filepath.EvalSymlinks(path)
	return target
}
