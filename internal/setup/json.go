package setup

import (
	"bytes"
	"fmt"

	"github.com/tailscale/hujson"
)

// serverName is hotlint's key among an agent's MCP servers.
const serverName = "hotlint"

// mergeJSON adds a template's entries to a document, or removes them.
func mergeJSON(text, template []byte, remove bool) ([]byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		if remove {
			return text, nil
		}
		return template, nil
	}
	document, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	wanted, err := hujson.Parse(template)
	if err != nil {
		return nil, err
	}
	root, model := newRoot(&document), newRoot(&wanted)
	if !remove {
		err := addAll(root, model, "the top level")
		return document.Pack(), err
	}

	removed := removeAll(root)
	removed = removePermissions(root, model) || removed
	// A file that holds no more than the template's version is the template's.
	if version := root.index("version"); removed && root.len() <= 1 && (root.len() == 0 || version >= 0 && model.index("version") >= 0) {
		standard := document.Clone()
		if standard.Standardize(); bytes.Equal(standard.Pack(), document.Pack()) {
			return nil, nil
		}
	}
	return document.Pack(), nil
}

// addAll merges a template's object or list of hooks into the document's.
func addAll(into, template node, name string) error {
	if into.kind() != template.kind() {
		return fmt.Errorf("%s does not start with %q", name, rune(template.kind()))
	}
	if name == `"allow"` {
		addMissing(into, template)
		return nil
	}
	if template.kind() == '[' {
		addHook(into, template.child(0))
		return nil
	}
	for i := range template.len() {
		key, value := template.name(i), template.child(i)
		switch j := into.index(key); {
		case j < 0:
			into.add(key, value)
		case key == "command" || key == "args":
			into.child(j).set(value)
		case value.kind() == '{' || name == `"hooks"` || key == "allow":
			if err := addAll(into.child(j), value, fmt.Sprintf("%q", key)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addHook leaves exactly one of hotlint's hooks in an event's list: the template,
// in the place of an earlier one if there is any.
func addHook(list, template node) {
	kept := -1
	for i := range list.len() {
		if kept < 0 && isHook(list.child(i)) {
			kept = i
		}
	}
	removeHooks(list, kept)
	if kept < 0 {
		list.add("", template)
	} else {
		list.child(kept).set(template)
	}
}

// isHook reports whether an entry runs hotlint's hook and nothing else.
func isHook(entry node) bool {
	list, ok := entry.member("hooks", '[')
	if !ok {
		return hookCommand.MatchString(entry.text("command")) || hookCommand.MatchString(entry.text("bash"))
	}
	for i := range list.len() {
		if !isHook(list.child(i)) {
			return false
		}
	}
	return list.len() > 0
}

// removeHooks takes hotlint's hooks, but for one, out of a list and its groups.
func removeHooks(list node, spared int) (removed bool) {
	for i := list.len() - 1; i >= 0; i-- {
		if i == spared {
			continue
		}
		if isHook(list.child(i)) {
			list.remove(i)
			removed = true
		} else if inner, ok := list.child(i).member("hooks", '['); ok && removeHooks(inner, -1) {
			removed = true
		}
	}
	return removed
}

// removeAll takes hotlint's server and hooks out of a document, with the
// objects and lists that held nothing else.
func removeAll(root node) (removed bool) {
	for _, key := range []string{"mcpServers", "servers", "mcp", "context_servers", "amp.mcpServers", "hooks"} {
		section, ok := root.member(key, '{')
		if !ok {
			continue
		}
		found := false
		for j := section.len() - 1; j >= 0; j-- {
			entry := section.child(j)
			ours := key != "hooks" && section.name(j) == serverName
			if key == "hooks" && entry.kind() == '[' && removeHooks(entry, -1) {
				found, ours = true, entry.bare()
			}
			if ours {
				section.remove(j)
				found = true
			}
		}
		if found && section.bare() {
			root.remove(root.index(key))
		}
		removed = removed || found
	}
	return removed
}
