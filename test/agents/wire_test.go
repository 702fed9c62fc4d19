package agents

import (
	"crypto/rand"
	"encoding/json"
)

type object = map[string]any

func marshal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// A call is the model's use of a tool.
type call struct {
	tool      string
	arguments object
	// text takes the place of the arguments for a tool that reads free text.
	text      string
	namespace string
}

// An api streams a reply in one vendor's format. A reply without calls ends the turn.
type api func(calls []call) (events []object)

// apis are keyed by the end of their path.
var apis = map[string]api{
	"/messages":              anthropicMessages,
	"/responses":             openAIResponses,
	"/chat/completions":      openAIChat,
	":streamGenerateContent": geminiContent,
}

const farewell = "That is all."

func anthropicMessages(calls []call) []object {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	events := []object{{"type": "message_start", "message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage,
	}}}
	block := func(index int, start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
	}
	for i, c := range calls {
		block(i, object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": c.tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": marshal(c.arguments)})
	}
	reason := "tool_use"
	if len(calls) == 0 {
		reason = "end_turn"
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": farewell})
	}
	return append(events, object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage}, object{"type": "message_stop"})
}

func openAIResponses(calls []call) []object {
	var output []object
	for _, c := range calls {
		item := object{"type": "function_call", "arguments": marshal(c.arguments)}
		if c.text != "" {
			item = object{"type": "custom_tool_call", "input": c.text}
		}
		if item["name"], item["call_id"] = c.tool, "call_"+rand.Text(); c.namespace != "" {
			item["namespace"] = c.namespace
		}
		output = append(output, item)
	}
	if len(calls) == 0 {
		output = []object{{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": farewell}}}}
	}
	id := "resp_" + rand.Text()
	events := []object{{"type": "response.created", "response": object{"id": id}}}
	for i, item := range output {
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	return append(events, object{"type": "response.completed", "response": object{"id": id, "status": "completed", "output": output}})
}

func openAIChat(calls []call) []object {
	delta, reason := object{"role": "assistant", "content": farewell}, "stop"
	if len(calls) > 0 {
		var list []object
		for i, c := range calls {
			list = append(list, object{"index": i, "id": "call_" + rand.Text(), "type": "function", "function": object{"name": c.tool, "arguments": marshal(c.arguments)}})
		}
		delta, reason = object{"role": "assistant", "tool_calls": list}, "tool_calls"
	}
	return []object{{
		"id": "chat_" + rand.Text(), "object": "chat.completion.chunk", "created": 1, "model": "scripted",
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}},
	}}
}

func geminiContent(calls []call) []object {
	var parts []object
	for _, c := range calls {
		parts = append(parts, object{"functionCall": object{"name": c.tool, "args": c.arguments}})
	}
	if len(calls) == 0 {
		parts = []object{{"text": farewell}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}}}}
}
