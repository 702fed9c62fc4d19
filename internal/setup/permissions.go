package setup

import "slices"

// addMissing appends those elements of a template's list that a list lacks.
func addMissing(list, template node) {
	for i := range template.len() {
		if !slices.Contains(elements(list), template.child(i).compact()) {
			list.add("", template.child(i))
		}
	}
}

func elements(list node) (texts []string) {
	for i := range list.len() {
		texts = append(texts, list.child(i).compact())
	}
	return texts
}

// allowed returns Claude Code's list of the tools that need no prompt.
func allowed(root node) (permissions, list node, ok bool) {
	if permissions, ok = root.member("permissions", '{'); ok {
		list, ok = permissions.member("allow", '[')
	}
	return permissions, list, ok
}

// removePermissions takes a template's permissions out of a document, with what held nothing else.
func removePermissions(root, template node) (removed bool) {
	_, ours, grants := allowed(template)
	permissions, list, ok := allowed(root)
	if !grants || !ok {
		return false
	}
	for i, text := range slices.Backward(elements(list)) {
		if slices.Contains(elements(ours), text) {
			list.remove(i)
			removed = true
		}
	}
	if removed && list.bare() {
		if permissions.remove(permissions.index("allow")); permissions.bare() {
			root.remove(root.index("permissions"))
		}
	}
	return removed
}
