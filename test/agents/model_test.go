package agents

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A reply is what the model answers to one request. It may wait for something first.
type reply func() []call

func calls(list ...call) reply { return func() []call { return list } }

// done ends the turn, as does every reply past the end of a script.
var done = calls()

// A script holds the replies in each conversation: that of the main agent, and those of its subagents.
type script map[string][]reply

// prompt starts the conversation of a name.
func prompt(conversation string) string { return "Play the part of " + conversation + "." }

var promptPattern = regexp.MustCompile(`Play the part of (\w+)\.`)

// A model plays a script, and remembers what it is told.
type model struct {
	script script

	mu sync.Mutex
	// told[name][n] is what a conversation hears after its reply n, counted from 1.
	told map[string][]string
}

// heard returns what a conversation has been told so far.
func (m *model) heard(conversation string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.told[conversation])
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages, Input, Contents, Tools []object
	}
	var stream api
	for ending, candidate := range apis {
		if strings.HasSuffix(r.URL.Path, ending) {
			stream = candidate
		}
	}
	if stream == nil || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	next := done
	if len(request.Tools) > 0 { // an agent offers none when it only wants a title
		next = m.hear(slices.Concat(request.Messages, request.Input, request.Contents))
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range stream(next()) {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(event))
	}
	if strings.HasSuffix(r.URL.Path, "/completions") {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

// hear notes what follows the model's last reply in a conversation, and returns its next.
func (m *model) hear(items []object) reply {
	var conversation, news string
	for _, item := range items {
		if kind, _ := item["type"].(string); item["role"] == "assistant" || item["role"] == "model" || strings.HasSuffix(kind, "_call") {
			news = ""
			continue
		}
		text := textOf(item)
		if match := promptPattern.FindStringSubmatch(text); match != nil && conversation == "" {
			conversation = match[1]
		}
		news += text
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	n := len(m.told[conversation])
	m.told[conversation] = append(m.told[conversation], news)
	if n >= len(m.script[conversation]) {
		return done
	}
	return m.script[conversation][n]
}

// textOf returns the strings in a decoded JSON value, each on a line.
func textOf(value any) (text string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, element := range value {
			text += textOf(element)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			text += textOf(value[key])
		}
	}
	return text
}
