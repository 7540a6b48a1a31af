// Package events reads what an agent's own hooks send, and keeps the notes by which its
// commands find their session. Nothing of a payload is stored.
package events

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/places"
)

// Moment is when a hook runs.
type Moment int

// The moments. One that does not matter is Ignored.
const (
	Ignored Moment = iota
	SessionStarts
	BeforeTool
	AfterTool
	// BetweenTurns is the end of a turn, or a new prompt: an interrupted turn tells of no end.
	BetweenTurns
)

// Reach is what a tool can do to files.
type Reach int

// What is not known of a tool makes it one that WritesAny file.
const (
	WritesAny Reach = iota
	OnlyReads
	RunsLine
	WritesPaths
)

// Event is a payload in no agent's words.
type Event struct {
	Moment Moment
	// Session is the agent's own id. Parent is that of the session which has started a subagent.
	Session, Parent string
	// Dir is a real path.
	Dir string

	// Call is the same before and after a tool.
	Tool, Call string
	Reach      Reach
	Line       string
	// Paths are real ones.
	Paths []string
}

// largestPayload is far above the largest file that a model writes.
const largestPayload = 64 << 20

var errNotUnderstood = errors.New("the payload names no event, or no session")

// Read returns the event that a hook is fed. dir is the folder for one that names none.
func Read(hooks *rules.Hooks, payload io.Reader, dirs places.Dirs, dir string) (Event, error) {
	var top object
	if err := json.NewDecoder(io.LimitReader(payload, largestPayload)).Decode(&top); err != nil {
		return Event{}, err
	}
	fields := &hooks.Fields
	name := top.text(fields.Event)
	e := Event{Moment: momentOf(name, hooks, top), Session: top.text(fields.Session), Parent: top.text(fields.Parent)}
	if name == "" || e.Session == "" {
		return Event{}, errNotUnderstood
	}
	e.Dir = realPath(dirs, dir, top.text(fields.Folder))
	if e.Moment == BeforeTool || e.Moment == AfterTool {
		e.readTool(hooks, top, dirs)
	}
	return e, nil
}

func momentOf(name string, hooks *rules.Hooks, top object) Moment {
	isTyped := len(hooks.Fields.Typed) == 0 || top.value(hooks.Fields.Typed) != nil
	switch events := &hooks.Events; {
	case slices.Contains(events.Start, name):
		return SessionStarts
	case slices.Contains(events.Before, name):
		return BeforeTool
	case slices.Contains(events.After, name):
		return AfterTool
	case slices.Contains(events.Stop, name):
		return BetweenTurns
	case slices.Contains(events.Prompt, name) && isTyped:
		return BetweenTurns
	}
	return Ignored
}

func (e *Event) readTool(hooks *rules.Hooks, top object, dirs places.Dirs) {
	fields, tool := &hooks.Fields, top.text(hooks.Fields.Tool)
	switch input := top.value(fields.Input); {
	case slices.Contains(hooks.Tools.Read, tool):
		e.Reach = OnlyReads
	case slices.Contains(hooks.Tools.Shell, tool):
		arguments := objectOf(input)
		if e.Line = strings.Join(texts(arguments.value(fields.Command)), "\n"); e.Line != "" {
			e.Reach = RunsLine
			e.Dir = realPath(dirs, e.Dir, arguments.text(fields.Workdir))
		}
	case slices.Contains(hooks.Tools.Edit, tool):
		for _, path := range pathsIn(input, fields) {
			e.Reach = WritesPaths
			e.Paths = append(e.Paths, realPath(dirs, e.Dir, path))
			// The tool may write through a link, or delete it.
			link := filepath.Join(realPath(dirs, e.Dir, filepath.Dir(path)), filepath.Base(path))
			if _, err := os.Readlink(link); err == nil {
				e.Paths = append(e.Paths, link)
			}
		}
	}
	e.Tool = shownName(tool)
	if e.Call = top.text(fields.Call); e.Call == "" {
		// Calls that run at once differ in what they do.
		e.Call = strings.Join(append([]string{e.Tool, e.Line}, e.Paths...), "\x00")
	}
}

// pathsIn returns the files that an edit tool's input names. One that is only text is a patch.
func pathsIn(input json.RawMessage, fields *rules.HookFields) []string {
	arguments := objectOf(input)
	if path := arguments.text(fields.Path); path != "" {
		return []string{path}
	}
	if arguments != nil {
		input = arguments.value(fields.Patch)
	}
	return patched(strings.Join(texts(input), "\n"))
}

// patched returns the files of a patch in the format that OpenAI's models write.
func patched(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			path, isHeader := strings.CutPrefix(strings.TrimSpace(line), header)
			if isHeader && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func realPath(dirs places.Dirs, dir, path string) string {
	if strings.HasPrefix(path, "~") {
		path = dirs.Expand(path)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return places.RealAsFarAsItExists(path)
}

// shownName returns a tool's name for the log, unless that is anything but a name.
func shownName(tool string) string {
	const longest = 80
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/"
	if tool == "" || len(tool) > longest || strings.Trim(tool, allowed) != "" {
		return "(a tool)"
	}
	return tool
}
