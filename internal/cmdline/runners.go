package cmdline

import (
	"path"
	"slices"
	"strings"
)

// Runners start a program of a package. Unlike a launcher, each does other work too.
var Runners = []string{"npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "uv", "uvx", "poetry", "pipx", "bundle"}

var runnerSyntax = Syntax{
	Valued: "pwCF", InOrder: true,
	Long: "package= workspace= prefix= dir= filter= cwd= with= from= spec= python= project= directory= extra= group= env-file=",
}

// runnerVerbs are the subcommands that start a program, for the runners that have any.
var runnerVerbs = map[string][]string{
	"npm": {"exec", "x"}, "pnpm": {"exec", "dlx"}, "yarn": {"exec", "dlx", "run"}, "bun": {"x", "run"},
	"uv": {"run"}, "poetry": {"run"}, "pipx": {"run"}, "bundle": {"exec"},
}

// RunBy returns the command that a runner starts. onPath says that the runner looks for it on
// PATH, and not among packages, where `pnpm rm` is pnpm's own and one may be called find.
func RunBy(c Command) (inner Command, onPath, found bool) {
	runner := c.Program()
	if !slices.Contains(Runners, runner) {
		return c, false, false
	}
	words := runnerSyntax.Parse(c.Args()).Operands
	if len(words) > 1 && runner == "uv" && words[0] == "tool" {
		words = words[1:]
	}
	needsVerb := runnerVerbs[runner] != nil && !slices.Contains([]string{"pnpm", "yarn", "bun"}, runner)
	if len(words) > 0 && slices.Contains(runnerVerbs[runner], words[0]) {
		words = runnerSyntax.Parse(words[1:]).Operands
	} else if needsVerb {
		words = nil
	}
	words = behindVariables(words)
	if len(words) == 0 {
		return c, false, false
	}
	name, _, _ := strings.Cut(path.Base(words[0]), "@")
	// npm passes on what follows a "--".
	args := words[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	return c.With(append([]string{name}, args...)...), slices.Contains([]string{"uv", "poetry", "bundle"}, runner), true
}

// behindVariables returns the command of a package that only sets variables for it, and any other as it is.
// No shim sees that command, since the runner has put its packages first on PATH.
func behindVariables(words []string) []string {
	if len(words) == 0 || !isAmong(words[0], "dotenv dotenv-cli env-cmd cross-env") {
		return words
	}
	inner := words[1:]
	if dashes := slices.Index(inner, "--"); dashes >= 0 && words[0] != "cross-env" {
		inner = inner[dashes+1:]
	} else {
		inner = Syntax{Valued: "efv", InOrder: true}.Parse(inner).Operands
	}
	for len(inner) > 0 && strings.Contains(inner[0], "=") {
		inner = inner[1:]
	}
	if len(inner) == 0 {
		return words
	}
	return inner
}
