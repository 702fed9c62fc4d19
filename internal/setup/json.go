package setup

import (
	"bytes"
	"fmt"
	"slices"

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

	removed := removeAll(root, model)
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

// addMissing appends those elements of a template's list that a list lacks.
func addMissing(list, template node) {
	for _, element := range template.children() {
		if !slices.ContainsFunc(list.children(), element.equals) {
			list.add("", element)
		}
	}
}

// addHook leaves exactly one of hotlint's hooks in an event's list: the template,
// in the place of an earlier one if there is any.
func addHook(list, template node) {
	kept := slices.IndexFunc(list.children(), isHook)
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
	return list.len() > 0 && !slices.ContainsFunc(list.children(), func(inner node) bool { return !isHook(inner) })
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

// removeAll takes hotlint's server and hooks, and a template's permissions, out of
// a document, with the objects and lists that held nothing else.
func removeAll(root, template node) (removed bool) {
	for _, key := range []string{"mcpServers", "servers", "mcp", "context_servers", "amp.mcpServers"} {
		removed = root.prune(key, '{', removeServer) || removed
	}
	removed = root.prune("hooks", '{', removeFromEvents) || removed
	return removePermissions(root, template) || removed
}

func removeServer(servers node) bool {
	return servers.removeFunc(func(i int) bool { return servers.name(i) == serverName })
}

func removeFromEvents(events node) (removed bool) {
	for i, list := range slices.Backward(events.children()) {
		if list.kind() == '[' && removeHooks(list, -1) {
			removed = true
			if list.bare() {
				events.remove(i)
			}
		}
	}
	return removed
}

// removePermissions edits Claude Code's list of the tools that need no prompt.
func removePermissions(root, template node) bool {
	granted, ok := template.member("permissions", '{')
	if !ok {
		return false
	}
	ours, _ := granted.member("allow", '[')
	return root.prune("permissions", '{', func(permissions node) bool {
		return permissions.prune("allow", '[', func(list node) bool {
			return list.removeFunc(func(i int) bool { return slices.ContainsFunc(ours.children(), list.child(i).equals) })
		})
	})
}
