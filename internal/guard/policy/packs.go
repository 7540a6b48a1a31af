package policy

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

//go:embed packs/*.toml
var builtinPacks embed.FS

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
func (p *Policy) PackNames() (list []string) {
	entries, _ := fs.ReadDir(builtinPacks, "packs")
	for _, entry := range entries {
		list = append(list, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	for name := range p.userPacks() {
		list = append(list, name)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Pack reads a pack whole. A file of the user's adds to a built-in pack of its name.
func (p *Policy) Pack(name string) (config.Pack, error) {
	text, _ := builtinPacks.ReadFile("packs/" + name + ".toml")
	return p.pack(name, text)
}

func (p *Policy) pack(name string, builtin []byte) (pack config.Pack, err error) {
	if pack.Name = name; builtin != nil {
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

// ruleLines yields the lines of a built-in pack that hold a rule, with the rule's words.
// Parsing all four packs would slow every shell and command, so they
// keep to a rule a line, and only those that may matter are parsed.
func ruleLines(name string, yield func(line string, words []string)) {
	text, _ := builtinPacks.ReadFile("packs/" + name + ".toml")
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, `  { command = "`); found {
			command, _, _ := strings.Cut(rest, `"`)
			yield(line, strings.Fields(command))
		}
	}
}

// packRules returns the rules of the packs that may match a call.
func (p *Policy) packRules(c cmdline.Command, packs []config.PackName) (rules []config.Rule) {
	for _, wanted := range packs {
		var builtin []byte
		ruleLines(wanted.Name, func(line string, words []string) {
			occurs := len(words) == 1 || words[1] == anyWords || slices.ContainsFunc(c.Args(), func(arg string) bool { return matchesLoosely(words[1], arg) })
			if slices.Contains(strings.Split(words[0], "|"), c.Program()) && occurs {
				builtin = append(builtin, line...)
			}
		})
		if builtin != nil {
			builtin = fmt.Appendf(nil, "deny = [\n%s]", builtin)
		}
		pack, _ := p.pack(wanted.Name, builtin)
		rules = append(rules, pack.Rules...)
	}
	return rules
}

// PackPrograms returns the programs that a pack has rules for.
func (p *Policy) PackPrograms(name string) []string {
	own, _ := p.pack(name, nil)
	programs := config.Guard{Enabled: true, Deny: own.Rules}.Denied()
	ruleLines(name, func(_ string, words []string) { programs = append(programs, strings.Split(words[0], "|")...) })
	slices.Sort(programs)
	return slices.Compact(programs)
}

// checkPacks reports names that are no pack's, and bad files of the user's.
func (p *Policy) checkPacks(packs []config.PackName) (problems error) {
	for _, wanted := range packs {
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
