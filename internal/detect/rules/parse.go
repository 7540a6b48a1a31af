package rules

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Limits, set far above real use.
const (
	MaxModules = 2000
	MaxPattern = 1000 // bytes in a regular expression
)

// File is the content of a rules file: one module, or a list of agents.
type File struct {
	Modules      []Module
	NameVariable string // the list's "aiAgentVar", if it has one
}

// Load reads and parses the rules file at path.
func Load(path string) (File, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return File{}, err
	}
	file, err := Parse(path, text)
	return file, errors.Join(err, tree.UndecodableInJSON(path, text))
}

// Parse reads a rules file from text; path is for messages.
func Parse(path string, text []byte) (File, error) {
	root, err := tree.ParseJSON(path, text)
	if err != nil {
		return File{}, err
	}
	p := parser{tree.Reader{Path: path}}
	var file File
	if table := p.Table(root); table.Get("agents") != nil || table.Get("aiAgentVar") != nil {
		file = p.list(root)
	} else {
		file.Modules = []Module{p.module(root)}
	}
	if p.Err != nil {
		return File{}, p.Err
	}
	return file, nil
}

type parser struct{ tree.Reader }

func (p *parser) list(n *tree.Node) (file File) {
	table := p.Table(n, "$schema", "version", "description", "aiAgentVar", "agents")
	p.version(table.Get("version"))
	file.NameVariable = p.variable(table.Get("aiAgentVar"))
	for i, item := range p.List(p.Need(n, "agents")) {
		if i == MaxModules {
			p.Fail(item, "has more than %d agents", MaxModules)
			break
		}
		file.Modules = append(file.Modules, p.module(item))
	}
	return file
}

func (p *parser) version(n *tree.Node) {
	if n != nil && p.Int(n, 1, 1<<20) != 1 {
		p.Fail(n, "is of a later format than this agentsh reads (version 1); update agentsh")
	}
}

func (p *parser) module(n *tree.Node) Module {
	table := p.Table(n, "$schema", "version", "key", "name", "label", "description", "aliases", "order",
		"match", "weak", "harnesses", "relays", "repository", "ownPrompt", "exportsOnly", "drivesTmux", "snapshot", "typesInput", "exports",
		"reach", "reason", "ran", "readsENV", "supervisor", "personTypes", "waitsForJobs", "wellKnown", "errand",
		"probes", "wrappers", "sessionVariable", "hooks", "settings")
	p.version(table.Get("version"))
	m := Module{
		Name:         p.Word(p.Need(n, "name")),
		Label:        p.Word(table.Get("label")),
		Aliases:      p.Words(table.Get("aliases")),
		Order:        p.Int(table.Get("order"), -1<<20, 1<<20),
		Match:        p.condition(table.Get("match")),
		Weak:         p.condition(table.Get("weak")),
		Repository:   p.repository(table.Get("repository")),
		OwnPrompt:    p.Bool(table.Get("ownPrompt")),
		Reach:        p.Word(table.Get("reach")),
		Reason:       p.Word(table.Get("reason")),
		Ran:          p.Word(table.Get("ran")),
		ReadsENV:     p.Words(table.Get("readsENV")),
		Settings:     p.Words(table.Get("settings")),
		Supervisor:   p.Word(table.Get("supervisor")),
		TypesInput:   p.Bool(table.Get("typesInput")),
		PersonTypes:  p.Bool(table.Get("personTypes")),
		WaitsForJobs: p.Bool(table.Get("waitsForJobs")),
		WellKnown:    p.Bool(table.Get("wellKnown")),
		Errand:       p.condition(table.Get("errand")),
		Exports:      p.Words(table.Get("exports")),
		DrivesTmux:   p.Bool(table.Get("drivesTmux")),
		Snapshot:     p.Word(table.Get("snapshot")),

		Probes:          p.Words(table.Get("probes")),
		Wrappers:        p.Words(table.Get("wrappers")),
		SessionVariable: p.variable(table.Get("sessionVariable")),
		Hooks:           p.hooks(table.Get("hooks")),
	}
	if reaches := []string{ByHook, ByRun, NotReached}; m.Reach != "" && !slices.Contains(reaches, m.Reach) {
		p.Fail(table.Get("reach"), "%w", names.Unknown("reach", m.Reach, reaches))
	}
	for _, item := range p.List(table.Get("harnesses")) {
		m.Harnesses = append(m.Harnesses, p.pattern(item, "label", "covers", "sandbox", "opensRedirections"))
	}
	for _, item := range p.List(table.Get("relays")) {
		m.Relays = append(m.Relays, p.pattern(item, "shell"))
	}
	return m
}

func (p *parser) condition(n *tree.Node) (c Condition) {
	if n == nil {
		return c
	}
	kind := p.Need(n, "type")
	if kind == nil {
		return c
	}
	// fields reads the keys of this type of condition, and refuses any other.
	fields := func(keys ...string) (nodes [2]*tree.Node) {
		p.Table(n, append(keys, "type", "description")...)
		for i, key := range keys {
			nodes[i] = p.Need(n, key)
		}
		return nodes
	}
	switch c.Type = p.Word(kind); c.Type {
	case AnyOf, AllOf:
		for _, item := range p.List(fields("conditions")[0]) {
			c.Conditions = append(c.Conditions, p.condition(item))
		}
	case Not:
		c.Conditions = []Condition{p.condition(fields("condition")[0])}
	case EnvSet:
		c.Name = p.variable(fields("name")[0])
	case EnvValue:
		f := fields("name", "value")
		c.Name, c.Value = p.variable(f[0]), p.String(f[1])
	case EnvContains:
		f := fields("name", "value")
		if c.Name, c.Value = p.variable(f[0]), p.String(f[1]); c.Value == "" {
			p.Fail(n, `"value" is empty, and so is in every variable`)
		}
	case EnvMatches:
		f := fields("name", "pattern")
		c.Name, c.Value = p.variable(f[0]), p.regexp(f[1])
	case FileExists:
		c.Value = p.Word(fields("path")[0])
		if !strings.HasPrefix(c.Value, "/") && !filepath.IsAbs(c.Value) {
			p.Fail(n, `"path" must be absolute, or the verdict would depend on the current directory`)
		}
	case NoTTY:
		fields()
	default:
		p.Fail(kind, "%w", names.Unknown("condition type", c.Type,
			[]string{AnyOf, AllOf, Not, EnvSet, EnvValue, EnvContains, EnvMatches, FileExists, NoTTY}))
	}
	return c
}

func (p *parser) variable(n *tree.Node) string {
	name := p.Word(n)
	if n != nil && !names.IsVariable(name) {
		p.Fail(n, "%q is not the name of a variable: use letters, digits and _", name)
	}
	return name
}

func (p *parser) regexp(n *tree.Node) string {
	pattern := p.String(n)
	if len(pattern) > MaxPattern {
		p.Fail(n, "%q has %d bytes, more than the limit of %d", n.Key, len(pattern), MaxPattern)
	} else if n != nil {
		if _, err := regexp.Compile(pattern); err != nil {
			p.Fail(n, "%q: %w", n.Key, err)
		}
	}
	return pattern
}

func (p *parser) pattern(n *tree.Node, extraKeys ...string) Pattern {
	table := p.Table(n, append(extraKeys, "description", "name", "script", "commands", "notCommands", "commandLine")...)
	pattern := Pattern{
		Label:             p.Word(table.Get("label")),
		Covers:            p.Words(table.Get("covers")),
		Names:             p.Words(table.Get("name")),
		Commands:          p.Words(table.Get("commands")),
		NotCommands:       p.Words(table.Get("notCommands")),
		CommandLine:       p.regexp(table.Get("commandLine")),
		Shell:             p.Bool(table.Get("shell")),
		OpensRedirections: p.Bool(table.Get("opensRedirections")),
		Sandbox:           p.Bool(table.Get("sandbox")),
	}
	for _, script := range p.Words(table.Get("script")) {
		if script = strings.Trim(script, "/"); script != "" {
			pattern.Scripts = append(pattern.Scripts, script)
		}
	}
	if len(pattern.Names)+len(pattern.Scripts) == 0 {
		p.Fail(n, `an entry of %q needs a "name" or a "script"`, n.Key)
	}
	for _, name := range pattern.Names {
		if stem := strings.TrimSuffix(name, "*"); stem == "" || strings.ContainsAny(stem, `*/^$\|`) {
			p.Fail(table.Get("name"), "%q is not a process name: give a whole file name, or its start and a final *", name)
		}
	}
	return pattern
}

func (p *parser) repository(n *tree.Node) Repository {
	table := p.Table(n, "id", "order", "files")
	r := Repository{
		ID:    p.Word(table.Get("id")),
		Order: p.Int(table.Get("order"), 1, 1<<20),
		Files: p.Words(p.Need(n, "files")),
	}
	for _, file := range r.Files {
		if !filepath.IsLocal(file) {
			p.Fail(table.Get("files"), "%q is not a path inside a repository", file)
		}
	}
	return r
}
