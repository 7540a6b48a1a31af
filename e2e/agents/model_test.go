//go:build agents && linux

package agents

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

// model is a scripted one: it calls the agent's shell tool with each command in
// turn. It speaks the APIs of Anthropic, OpenAI (both) and Gemini.
type model struct {
	commands []string
	results  chan string

	mu       sync.Mutex
	reported int
}

// objects returns every object inside a JSON value; those of a list in its order.
func objects(value any) (found []object) {
	switch value := value.(type) {
	case object:
		found = append(found, value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(found, objects(value[key])...)
		}
	case []any:
		for _, item := range value {
			found = append(found, objects(item)...)
		}
	}
	return found
}

func firstOf(o object, keys ...string) any {
	for _, key := range keys {
		if o[key] != nil {
			return o[key]
		}
	}
	return nil
}

// toolResults returns what the agent has told the model of its commands.
func toolResults(request object) (results []string) {
	for _, o := range objects(firstOf(request, "messages", "input", "contents")) {
		isOutput := o["type"] == "function_call_output" || o["type"] == "custom_tool_call_output"
		if isOutput || o["type"] == "tool_result" || o["role"] == "tool" || o["functionResponse"] != nil {
			result := firstOf(o, "content", "output", "functionResponse")
			text, isText := result.(string)
			if !isText {
				text = encode(result)
			}
			results = append(results, text)
		}
	}
	return results
}

type call struct {
	id, tool  string
	arguments object
	// text stands in for the arguments of a tool that takes no JSON.
	text string
}

// shellCall returns nil for a request that offers no shell, such as one for a title.
func shellCall(request object, id, command string) *call {
	for _, tool := range objects(request["tools"]) {
		name, _ := tool["name"].(string)
		if !slices.Contains([]string{"bash", "shell", "shell_command", "exec_command", "execute_command", "run_commands", "run_shell_command", "execute", "execute_bash"}, strings.ToLower(name)) {
			continue
		}
		return callWith(tool, id, object{"command": command, "cmd": command, "commands": []string{command}})
	}
	return nil
}

// callWith gives a tool those of the values that it takes, and something for all else that it requires.
func callWith(tool object, id string, values object) *call {
	schema, _ := firstOf(tool, "input_schema", "parameters", "parametersJsonSchema").(object)
	properties, _ := schema["properties"].(object)
	required, _ := schema["required"].([]any)
	fillers := object{"string": "test", "boolean": false, "number": 30, "integer": 30}
	arguments := object{}
	for _, key := range required {
		property, _ := properties[key.(string)].(object)
		arguments[key.(string)] = fillers[strings.ToLower(fmt.Sprint(property["type"]))]
	}
	for key, value := range values {
		if properties[key] != nil {
			arguments[key] = value
		}
	}
	return &call{id: id, tool: tool["name"].(string), arguments: arguments}
}

func callFor(request object, id, command string) *call {
	if strings.HasPrefix(command, "@") {
		return fileCall(request, id, command)
	}
	return shellCall(request, id, command)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request object
	at := slices.IndexFunc(dialects, func(d dialect) bool { return strings.HasSuffix(strings.ToLower(r.URL.Path), d.pathEnd) })
	if at < 0 || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	results := toolResults(request)
	m.mu.Lock()
	for ; m.reported < min(len(results), len(m.commands)); m.reported++ {
		m.results <- results[m.reported]
	}
	m.mu.Unlock()

	var next *call
	if turn := len(results); turn < len(m.commands) {
		if next = callFor(request, fmt.Sprint("call_", turn), m.commands[turn]); turn == 0 {
			// A real model is slower than the snapshot that Codex takes meanwhile.
			time.Sleep(1500 * time.Millisecond)
		}
	}
	whole, events := dialects[at].reply(next)
	if request["stream"] != true && !strings.Contains(r.URL.Path, ":stream") {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(whole))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	fmt.Fprint(w, dialects[at].streamEnd)
}

func encode(value any) string { return string(must(json.Marshal(value))) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
