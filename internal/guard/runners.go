package guard

import (
	"path"
	"slices"
	"strings"
)

// runners start a program of a package. They get a shim only once there is a rule to apply.
var runners = []string{"npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "uv", "uvx", "poetry", "pipx", "bundle"}

var runnerSyntax = syntax{
	valued: "pwCF", inOrder: true,
	long: "package= workspace= prefix= dir= filter= cwd= with= from= spec= python= project= directory= extra= group= env-file=",
}

func alwaysHarmless([]string) bool { return true }

func runner(c call) []call {
	command := runnerSyntax.parse(c.args).operands
	if len(command) > 1 && c.program == "uv" && command[0] == "tool" {
		command = command[1:]
	}
	verbs := map[string][]string{
		"npm": {"exec", "x"}, "pnpm": {"exec", "dlx"}, "yarn": {"exec", "dlx", "run"}, "bun": {"x", "run"},
		"uv": {"run"}, "poetry": {"run"}, "pipx": {"run"}, "bundle": {"exec"},
	}[c.program]
	if len(command) > 0 && slices.Contains(verbs, command[0]) {
		command = runnerSyntax.parse(command[1:]).operands
	} else if verbs != nil && !slices.Contains([]string{"pnpm", "yarn", "bun"}, c.program) {
		return nil // only these three take a program's name for a command
	}
	if len(command) == 0 {
		return nil
	}
	name, _, _ := strings.Cut(path.Base(command[0]), "@")
	// `pnpm rm` is pnpm's own command, and a package may be called find.
	if row := find(name); row.shim && c.program != "uv" && c.program != "poetry" && c.program != "bundle" {
		return nil
	}
	// npm passes on what follows a "--".
	args := command[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	return c.then(c.dir, append([]string{name}, args...))
}
