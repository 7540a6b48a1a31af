package rules

import (
	"path/filepath"
	"slices"

	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// Hooks is all that is known of an agent's own hooks: where they are configured, and what they send.
type Hooks struct {
	// Folder is the agent's own, unless FolderVariable names another. Each of the Files lies in it.
	Folder, FolderVariable string
	// Program, if it is on PATH, shows that the agent is installed though it has no folder yet.
	Program string
	Files   []HookFile
	// TimeoutUnit is "ms" if its timeouts are not in seconds.
	TimeoutUnit string
	// Notice is what the person must know for the hooks to run.
	Notice string
	// EnvFile is the variable that names a file whose lines reach the agent's commands.
	// With RunsEnvFile each command's shell runs them; else only their exports are passed on.
	EnvFile     string
	RunsEnvFile bool

	Events HookEvents
	Fields HookFields
	Tools  HookTools
}

// Exist is false for an agent of whose hooks nothing is known.
func (h *Hooks) Exist() bool { return h.Folder != "" }

// HookFile is a file that makes the agent call agentsh.
type HookFile struct {
	Path, Form string
	// Plugin names the source, in modules/plugins, of a file of that form.
	Plugin string
	// IsShared: the file holds the person's own settings too. Of several, the agent reads the first
	// that exists, and the last is created if none does.
	IsShared bool
}

// The forms of a HookFile.
const (
	Nested   = "nested"   // {"hooks": {EVENT: [{"hooks": [COMMAND]}]}}
	Bare     = "bare"     // the same without the outer "hooks"
	Flat     = "flat"     // {"version": 1, "hooks": {EVENT: [COMMAND]}}
	Manifest = "manifest" // the name and version of an extension
	Script   = "script"   // a program
	Plugin   = "plugin"   // JavaScript
)

// HookEvents are the agent's names for the moments that matter.
type HookEvents struct{ Start, Prompt, Before, After, Stop []string }

// All returns them in the order in which they occur.
func (e *HookEvents) All() []string {
	return slices.Concat(e.Start, e.Prompt, e.Before, e.After, e.Stop)
}

// HookFields say where a payload has each value. Dots lead into objects, and the first that is there counts.
type HookFields struct {
	Event, Session, Parent, Folder, Tool, Call, Input []string
	// Typed, if not empty, is there only in a prompt of the person's.
	Typed []string
	// These lie in the tool's input. Workdir is the folder of its Command.
	Command, Workdir, Path, Patch []string
}

// HookTools are the names of the agent's tools. One that is not listed may write any file.
type HookTools struct {
	Shell, Edit []string
	// Read are those that write no file of a project themselves.
	Read []string
}

func (p *parser) hooks(n *tree.Node) Hooks {
	if n == nil {
		return Hooks{}
	}
	table := p.Table(n, "description", "folder", "folderVariable", "program", "files", "timeoutUnit", "notice",
		"envFile", "runsEnvFile", "events", "fields", "tools")
	h := Hooks{
		Folder:         p.Word(p.Need(n, "folder")),
		FolderVariable: p.variable(table.Get("folderVariable")),
		Program:        p.Word(table.Get("program")),
		TimeoutUnit:    p.oneOf(table.Get("timeoutUnit"), "s", "ms"),
		Notice:         p.Word(table.Get("notice")),
		EnvFile:        p.variable(table.Get("envFile")),
		RunsEnvFile:    p.Bool(table.Get("runsEnvFile")),
		Events:         p.hookEvents(p.Need(n, "events")),
		Fields:         p.hookFields(table.Get("fields")),
		Tools:          p.hookTools(table.Get("tools")),
	}
	for _, item := range p.List(p.Need(n, "files")) {
		h.Files = append(h.Files, p.hookFiles(item)...)
	}
	return h
}

func (p *parser) oneOf(n *tree.Node, words ...string) string {
	word := p.Word(n)
	if n != nil && !slices.Contains(words, word) {
		p.Fail(n, "%w", names.Unknown(n.Key, word, words))
	}
	return word
}

func (p *parser) hookFiles(n *tree.Node) (list []HookFile) {
	table := p.Table(n, "description", "path", "form", "plugin", "shared")
	file := HookFile{
		Form:     p.oneOf(p.Need(n, "form"), Nested, Bare, Flat, Manifest, Script, Plugin),
		Plugin:   p.Word(table.Get("plugin")),
		IsShared: p.Bool(table.Get("shared")),
	}
	if file.IsShared && file.Form != Nested && file.Form != Bare {
		p.Fail(n, "a shared file must have the form %q or %q", Nested, Bare)
	}
	for _, file.Path = range p.Words(p.Need(n, "path")) {
		if !filepath.IsLocal(file.Path) {
			p.Fail(n, "%q is not a path inside the agent's folder", file.Path)
		}
		list = append(list, file)
	}
	return list
}

func (p *parser) hookEvents(n *tree.Node) HookEvents {
	table := p.Table(n, "start", "prompt", "before", "after", "stop")
	return HookEvents{
		Start:  p.Words(table.Get("start")),
		Prompt: p.Words(table.Get("prompt")),
		Before: p.Words(p.Need(n, "before")),
		After:  p.Words(p.Need(n, "after")),
		Stop:   p.Words(table.Get("stop")),
	}
}

// hookFields fills in the names that most agents have taken from Claude Code.
func (p *parser) hookFields(n *tree.Node) HookFields {
	table := p.Table(n, "event", "session", "parent", "folder", "tool", "call", "input", "typed",
		"command", "workdir", "path", "patch")
	field := func(key string, usual ...string) []string {
		if table.Get(key) == nil {
			return usual
		}
		return p.Words(table.Get(key))
	}
	return HookFields{
		Event:   field("event", "hook_event_name"),
		Session: field("session", "session_id"),
		Parent:  field("parent"),
		Folder:  field("folder", "cwd"),
		Tool:    field("tool", "tool_name"),
		Call:    field("call", "tool_use_id"),
		Input:   field("input", "tool_input"),
		Typed:   field("typed"),
		Command: field("command", "command"),
		Workdir: field("workdir"),
		Path:    field("path", "file_path"),
		Patch:   field("patch"),
	}
}

func (p *parser) hookTools(n *tree.Node) HookTools {
	table := p.Table(n, "shell", "edit", "read")
	return HookTools{
		Shell: p.Words(table.Get("shell")),
		Edit:  p.Words(table.Get("edit")),
		Read:  p.Words(table.Get("read")),
	}
}
