//go:build agents && linux

package agents

import (
	"fmt"
	"slices"
	"strings"
)

// A command of the script that starts with @ is for one of the agent's other tools:
//
//	@read PATH
//	@edit PATH OLD NEW   OLD is a whole line
var toolNames = map[string][]string{
	"@read": {"read", "read_file", "read_files", "view"},
	"@edit": {"edit", "replace", "editor", "apply_patch"},
}

// fileCall returns nil for a request that does not offer such a tool.
func fileCall(request object, id, command string) *call {
	words := append(strings.Fields(command), "", "")
	path, old, replacement := words[1], words[2], words[3]
	for _, tool := range objects(request["tools"]) {
		name, _ := tool["name"].(string)
		if !slices.Contains(toolNames[words[0]], strings.ToLower(name)) {
			continue
		}
		if name == "apply_patch" {
			const patch = "*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n"
			return &call{id: id, tool: name, text: fmt.Sprintf(patch, path, old, replacement)}
		}
		return callWith(tool, id, object{
			"file_path": path, "filePath": path, "path": path, "files": []object{{"path": path}},
			"old_string": old, "oldString": old, "old_str": old, "old_text": old,
			"new_string": replacement, "newString": replacement, "new_str": replacement, "new_text": replacement,
			"edits": []object{{"oldText": old, "newText": replacement}},
		})
	}
	return nil
}
