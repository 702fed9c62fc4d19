package setup

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// node is an object or an array in a JSON document with comments. Adding a child
// and removing it again gives back the same bytes.
type node struct {
	value *hujson.Value
	// indent is that of the line on which the node starts, and step the document's unit.
	indent, step string
}

const space = " \t\n"

func newRoot(value *hujson.Value) node {
	root := node{value: value, step: "  "}
	if root.len() > 0 && root.childIndent() != "" {
		root.step = root.childIndent()
	}
	return root
}

func (n node) kind() hujson.Kind { return n.value.Value.Kind() }

func (n node) len() int {
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		return len(v.Members)
	case *hujson.Array:
		return len(v.Elements)
	}
	return 0
}

// parts returns a child's value, and the comments and space that lead up to it.
// Past the last child, those are the ones before the closing bracket.
func (n node) parts(i int) (*hujson.Value, *hujson.Extra) {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		if i == len(object.Members) {
			return nil, &object.AfterExtra
		}
		return &object.Members[i].Value, &object.Members[i].Name.BeforeExtra
	}
	array := n.value.Value.(*hujson.Array)
	if i == len(array.Elements) {
		return nil, &array.AfterExtra
	}
	return &array.Elements[i], &array.Elements[i].BeforeExtra
}

func (n node) childIndent() string {
	if n.len() > 0 {
		_, lead := n.parts(0)
		if i := bytes.LastIndexByte(*lead, '\n'); i >= 0 && len(bytes.Trim((*lead)[i:], space)) == 0 {
			return string((*lead)[i+1:])
		}
	}
	return n.indent + n.step
}

func (n node) child(i int) node {
	value, _ := n.parts(i)
	return node{value, n.childIndent(), n.step}
}

func (n node) children() []node {
	children := make([]node, n.len())
	for i := range children {
		children[i] = n.child(i)
	}
	return children
}

// name returns the name of an object's child.
func (n node) name(i int) string {
	return n.value.Value.(*hujson.Object).Members[i].Name.Value.(hujson.Literal).String()
}

// index returns the place of the child that a parser would use for a name, or -1.
func (n node) index(name string) int {
	for i := n.len() - 1; i >= 0 && n.kind() == '{'; i-- {
		if n.name(i) == name {
			return i
		}
	}
	return -1
}

// member returns the child under a name, and whether there is one of a kind.
func (n node) member(name string, kind hujson.Kind) (node, bool) {
	if i := n.index(name); i >= 0 {
		return n.child(i), n.child(i).kind() == kind
	}
	return node{}, false
}

// text returns the string under a name, or "".
func (n node) text(name string) string {
	if value, ok := n.member(name, '"'); ok {
		return value.value.Value.(hujson.Literal).String()
	}
	return ""
}

// equals reports whether two nodes differ only in comments and space.
func (n node) equals(other node) bool {
	a, b := n.value.Clone(), other.value.Clone()
	a.Minimize()
	b.Minimize()
	return a.String() == b.String()
}

// copyFor returns a template's node as it is to be written in the place of another.
func (n node) copyFor(indent, step string) hujson.ValueTrimmed {
	lines := strings.Split(hujson.Value{Value: n.value.Value}.String(), "\n")
	for i, line := range lines[1:] {
		body := strings.TrimLeft(line, " ")
		lines[i+1] = indent + strings.Repeat(step, (len(line)-len(body)-len(n.indent))/len(n.step)) + body
	}
	value, _ := hujson.Parse([]byte(strings.Join(lines, "\n"))) // only its space has changed
	return value.Value
}

// set gives the node a template's value, unless it has that already.
func (n node) set(template node) {
	if !n.equals(template) {
		n.value.Value = template.copyFor(n.indent, n.step)
	}
}

// add appends a template's node, under a name if this is an object.
func (n node) add(name string, template node) {
	indent := n.childIndent()
	value := hujson.Value{Value: template.copyFor(indent, n.step)}
	_, closing := n.parts(n.len())
	// A comment before the closing bracket stays with what it followed.
	comments := bytes.TrimRight(*closing, space)
	lead := hujson.Extra(string(comments) + "\n" + indent)
	*closing = (*closing)[len(comments):]
	if n.len() == 0 && len(*closing) == 0 {
		*closing = hujson.Extra("\n" + n.indent)
	}
	if n.len() > 0 && n.child(n.len()-1).value.AfterExtra != nil {
		value.AfterExtra = hujson.Extra{} // the trailing comma
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		value.BeforeExtra = hujson.Extra(" ")
		v.Members = append(v.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(name)}, Value: value})
	case *hujson.Array:
		value.BeforeExtra = lead
		v.Elements = append(v.Elements, value)
	}
}

// remove deletes a child and keeps the comments before it.
func (n node) remove(i int) {
	_, lead := n.parts(i)
	_, next := n.parts(i + 1)
	if comments := bytes.TrimRight(*lead, space); len(comments) > 0 {
		lastLine := comments[bytes.LastIndexByte(comments, '\n')+1:]
		if bytes.Contains(lastLine, []byte("//")) && !bytes.HasPrefix(bytes.TrimLeft(*next, " \t"), []byte("\n")) {
			comments = *lead // a line comment needs its end
		}
		*next = slices.Concat(comments, *next)
	}
	if last := n.child(i).value; i > 0 && i == n.len()-1 {
		// hujson writes a trailing comma after a value that has space of its own.
		previous := n.child(i - 1).value
		if last.AfterExtra == nil {
			*next, previous.AfterExtra = slices.Concat(previous.AfterExtra, *next), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
}

// removeFunc deletes the children at the places that a function picks, and reports whether there was any.
func (n node) removeFunc(pick func(i int) bool) (removed bool) {
	for i := n.len() - 1; i >= 0; i-- {
		if pick(i) {
			n.remove(i)
			removed = true
		}
	}
	return removed
}

// prune lets a function take things out of the child under a name, if that is of a
// kind, and reports whether it did. A child that held nothing else goes too.
func (n node) prune(name string, kind hujson.Kind, take func(child node) bool) bool {
	child, ok := n.member(name, kind)
	if !ok || !take(child) {
		return false
	}
	if child.bare() {
		n.remove(n.index(name))
	}
	return true
}

// bare reports whether the node holds nothing, not even a comment.
func (n node) bare() bool {
	if n.len() > 0 {
		return false
	}
	_, inside := n.parts(0)
	return len(bytes.Trim(*inside, space)) == 0
}
