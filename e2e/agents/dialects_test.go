//go:build agents && linux

package agents

// A dialect words a tool call, or the end of the conversation for nil, both as
// one document and as a stream.
type dialect struct {
	pathEnd   string
	reply     func(*call) (whole object, events []object)
	streamEnd string
}

var dialects = []dialect{
	{"/messages", anthropicReply, ""},
	{"/chat/completions", chatReply, "data: [DONE]\n\n"},
	{"/responses", responsesReply, ""},
	{"generatecontent", geminiReply, ""},
}

func anthropicReply(c *call) (object, []object) {
	id, reason := "last", "end_turn"
	content, opening, delta := object{"type": "text", "text": "done"}, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}
	if c != nil {
		id, reason = c.id, "tool_use"
		content = object{"type": "tool_use", "id": "toolu_" + id, "name": c.tool, "input": c.arguments}
		opening = object{"type": "tool_use", "id": "toolu_" + id, "name": c.tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(c.arguments)}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := func(reason any, content ...object) object {
		return object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "usage": usage, "stop_reason": reason, "content": append([]object{}, content...)}
	}
	return message(reason, content), []object{
		{"type": "message_start", "message": message(nil)},
		{"type": "content_block_start", "index": 0, "content_block": opening},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func chatReply(c *call) (object, []object) {
	message, reason := object{"role": "assistant", "content": "done"}, "stop"
	if c != nil {
		function := object{"name": c.tool, "arguments": encode(c.arguments)}
		message, reason = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": c.id, "type": "function", "function": function}}}, "tool_calls"
	}
	document := func(kind, key string, content object, reason any) object {
		return object{"id": "chat", "object": kind, "created": 1, "model": "mock", "choices": []object{{"index": 0, key: content, "finish_reason": reason}}}
	}
	const chunk = "chat.completion.chunk"
	return document("chat.completion", "message", message, reason), []object{document(chunk, "delta", message, nil), document(chunk, "delta", object{}, reason)}
}

func responsesReply(c *call) (object, []object) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	if c != nil {
		item = object{"type": "function_call", "call_id": c.id, "name": c.tool, "arguments": encode(c.arguments)}
	}
	if c != nil && c.text != "" {
		item = object{"type": "custom_tool_call", "call_id": c.id, "name": c.tool, "input": c.text}
	}
	whole := object{"id": "response", "status": "completed", "output": []object{item}, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	return whole, []object{
		{"type": "response.created", "response": object{"id": "response"}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": whole},
	}
}

func geminiReply(c *call) (object, []object) {
	part := object{"text": "done"}
	if c != nil {
		part = object{"functionCall": object{"name": c.tool, "args": c.arguments}}
	}
	whole := object{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}
	return whole, []object{whole}
}
