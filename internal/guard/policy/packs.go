package policy

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// The built-in packs are strings, which a shim can read without a copy.
var (
	//go:embed packs/cloud.toml
	cloudPack string
	//go:embed packs/database.toml
	databasePack string
	//go:embed packs/docker.toml
	dockerPack string
	//go:embed packs/kubernetes.toml
	kubernetesPack string

	builtinNames = []string{"cloud", "database", "docker", "kubernetes"}
)

// builtinText returns the file of a built-in pack, or "".
func builtinText(name string) string {
	switch name {
	case "cloud":
		return cloudPack
	case "database":
		return databasePack
	case "docker":
		return dockerPack
	case "kubernetes":
		return kubernetesPack
	}
	return ""
}

// userPacks returns the files in the user's folder packs, by their packs' names.
func (p *Policy) userPacks() map[string]string {
	paths, dir := map[string]string{}, filepath.Join(p.Dirs.Config, "packs")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name, found := strings.CutSuffix(strings.ToLower(entry.Name()), ".toml"); found && name != "" && name[0] != '.' && p.Dirs.Config != "" {
			paths[name] = filepath.Join(dir, entry.Name())
		}
	}
	return paths
}

// PackNames returns the names of the built-in packs and the user's.
func (p *Policy) PackNames() []string {
	list := slices.Clone(builtinNames)
	for name := range p.userPacks() {
		list = append(list, name)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Pack reads a pack whole. A file of the user's adds to a built-in pack of its name.
func (p *Policy) Pack(name string) (config.Pack, error) {
	return p.pack(name, []byte(builtinText(name)))
}

func (p *Policy) pack(name string, builtin []byte) (pack config.Pack, err error) {
	if pack.Name = name; len(builtin) > 0 {
		pack, err = config.ParsePack(name, name+".toml", builtin)
	}
	path := p.userPacks()[name]
	if path == "" {
		return pack, err
	}
	text, err := files.ReadText(path)
	if err != nil {
		return pack, err
	}
	own, err := config.ParsePack(name, path, text)
	if pack.Source = path; pack.Description == "" {
		pack.Description = own.Description
	}
	pack.Rules, pack.Refused, pack.Allowed = append(pack.Rules, own.Rules...), append(pack.Refused, own.Refused...), append(pack.Allowed, own.Allowed...)
	return pack, err
}

// ruleLines yields the lines of a built-in pack that hold a rule, with the rule's programs and its
// other words. Parsing all four packs would slow every shell and command, so they
// keep to a rule a line, and only those that may matter are parsed.
func ruleLines(name string, yield func(line, programs, words string)) {
	for line := range strings.Lines(builtinText(name)) {
		if rest, found := strings.CutPrefix(line, `  { command = "`); found {
			command, _, _ := strings.Cut(rest, `"`)
			programs, words, _ := strings.Cut(command, " ")
			yield(line, programs, words)
		}
	}
}

// linesFor returns the lines of a built-in pack whose rules may match a command.
func linesFor(name string, c cmdline.Command) (lines string) {
	program := c.Program()
	ruleLines(name, func(line, programs, words string) {
		isNamed := strings.Contains(programs, program) && slices.Contains(strings.Split(programs, "|"), program)
		if isNamed && allOccur(words, c.Args()) {
			lines += line
		}
	})
	return lines
}

// allOccur reports whether each of a rule's words, up to its first option, is among the arguments.
func allOccur(words string, args []string) bool {
	for word := range strings.FieldsSeq(words) {
		if cmdline.IsOption(word) {
			break
		}
		if word != anyWords && !slices.ContainsFunc(args, func(arg string) bool { return matchesLoosely(word, arg) }) {
			return false
		}
	}
	return true
}

// excerptFor returns a built-in pack's file with only the rules that may match a command, or nil.
func excerptFor(name string, c cmdline.Command) []byte {
	if lines := linesFor(name, c); lines != "" {
		return fmt.Appendf(nil, "deny = [\n%s]", lines)
	}
	return nil
}

// packRules returns the rules of the named packs that may match a command.
func (p *Policy) packRules(c cmdline.Command, packs []config.PackName) (rules []config.Rule) {
	for _, wanted := range packs {
		pack, _ := p.pack(wanted.Name, excerptFor(wanted.Name, c))
		rules = append(rules, pack.Rules...)
	}
	return rules
}

// PackPrograms returns the programs that a pack has rules for.
func (p *Policy) PackPrograms(name string) []string {
	own, _ := p.pack(name, nil)
	programs := config.Guard{Enabled: true, Deny: own.Rules}.Denied()
	ruleLines(name, func(_, named, _ string) { programs = append(programs, strings.Split(named, "|")...) })
	slices.Sort(programs)
	return slices.Compact(programs)
}

// checkPacks reports names that are no pack's, and bad files of the user's.
func (p *Policy) checkPacks(packs []config.PackName) (problems error) {
	for _, wanted := range packs {
		if p.asksForDefaults(wanted) {
			continue
		}
		if known := p.PackNames(); !slices.Contains(known, wanted.Name) {
			problems = errors.Join(problems, &files.Error{Path: wanted.Source, Line: wanted.Line, Err: names.Unknown("pack", wanted.Name, known)})
		} else if _, err := p.pack(wanted.Name, nil); err != nil {
			problems = errors.Join(problems, err)
		}
	}
	return problems
}

// WrongExamples returns the examples of a pack that its rules do not bear out.
func (p *Policy) WrongExamples(pack config.Pack) (wrong []string) {
	only := &Policy{Guard: config.Guard{Enabled: true, Deny: pack.Rules}, Dirs: p.Dirs}
	for i, example := range slices.Concat(pack.Refused, pack.Allowed) {
		refused := only.deniesLine(example)
		if refused != (i < len(pack.Refused)) {
			wrong = append(wrong, example)
		}
	}
	return wrong
}

func (p *Policy) deniesLine(text string) bool {
	commands, _ := cmdline.Line{Text: text}.Commands()
	commands, _ = cmdline.Unwrap(commands, nil)
	return slices.ContainsFunc(commands, func(c cmdline.Command) bool {
		inner, _, isRunner := cmdline.RunBy(c)
		return p.Denies(c) != nil || isRunner && p.Denies(inner) != nil
	})
}
