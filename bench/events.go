//go:build unix

package main

import (
	"fmt"
	"time"
)

// eventTrials times the two hooks of a tool call, against two starts of the binary that each take a checkpoint.
func eventTrials(w *workshop) []trial {
	env, dir := w.project("events", 1000)
	hook := func(event, tool string) func() time.Duration {
		const form = `{"hook_event_name": %q, "session_id": "a", "cwd": %q, "tool_name": %q,
			"tool_input": {"file_path": "0/0"}}`
		payload := w.write(event+tool, fmt.Sprintf(form, event, dir, tool))
		return func() time.Duration {
			w.stdin = payload
			defer func() { w.stdin = "" }()
			return w.in(dir, env, "agentsh", "event", "claude")()
		}
	}
	// A file that has only just changed would be read again by the next checkpoint.
	aroundAnEdit := func(before, after func() time.Duration) func() time.Duration {
		return func() time.Duration {
			took := before()
			w.write("events/p/0/0", time.Now().String())
			time.Sleep(30 * time.Millisecond)
			return took + after()
		}
	}
	twice := func(first, second func() time.Duration) func() time.Duration {
		return func() time.Duration { return first() + second() }
	}
	record := w.record(env, dir)
	edit := aroundAnEdit(hook("PreToolUse", "Edit"), hook("PostToolUse", "Edit"))
	read := twice(hook("PreToolUse", "Read"), hook("PostToolUse", "Read"))
	return []trial{
		{name: "two starts, each with a checkpoint", run: aroundAnEdit(record, record)},
		{name: "the hooks of an edit", run: edit, limit: 1},
		{name: "the hooks of a tool that only reads", run: read},
	}
}
