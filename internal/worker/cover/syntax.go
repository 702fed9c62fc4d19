package cover

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"

	"github.com/hotlint/hotlint/internal/source/gofile"
)

// base is the token.Pos of offset 0 in a syntax.
const base = 1

// syntax finds the node at a point by binary search. astutil's search sorts the
// children of each node on its way, which is too slow for many points in one list.
type syntax struct {
	file *ast.File
	root *syntaxNode
	// nodes holds those of each declaration that was searched, by their start. Of
	// those that start together, the outermost is first.
	nodes map[ast.Decl][]*syntaxNode
}

// syntaxNode is a node with its parent and its span, which ast works out anew each time.
type syntaxNode struct {
	ast.Node
	span
	parent *syntaxNode
}

type span struct{ pos, end token.Pos }

func spanOf(node ast.Node) span { return span{node.Pos(), node.End()} }

func (s span) holds(point token.Pos) bool { return s.pos <= point && point < s.end }

func parseSyntax(text string) *syntax {
	// Broken code still gives a partial tree.
	file := gofile.Skim([]byte(text)).Syntax
	return &syntax{file: file, root: &syntaxNode{Node: file, span: spanOf(file)}, nodes: map[ast.Decl][]*syntaxNode{}}
}

// lastFrom returns the last of some nodes that starts at or before a point, or nil.
func lastFrom[Node ast.Node](nodes []Node, point token.Pos) (last Node) {
	if next := sort.Search(len(nodes), func(i int) bool { return nodes[i].Pos() > point }); next > 0 {
		last = nodes[next-1]
	}
	return last
}

// Pos implements ast.Node, without going down to the node's first operand.
func (n *syntaxNode) Pos() token.Pos { return n.pos }

func (s *syntax) commentAt(point token.Pos) *ast.Comment {
	if group := lastFrom(s.file.Comments, point); group != nil && point < lastFrom(group.List, point).End() {
		return lastFrom(group.List, point)
	}
	return nil
}

// innermost returns the smallest node that holds a point, or nil.
func (s *syntax) innermost(point token.Pos) *syntaxNode {
	node := s.root
	if decl := lastFrom(s.file.Decls, point); decl != nil {
		node = lastFrom(s.nodesOf(decl), point)
	} else if name := s.file.Name; spanOf(name).holds(point) {
		return &syntaxNode{name, spanOf(name), s.root}
	}
	for node != nil && !node.holds(point) {
		node = node.parent
	}
	return node
}

func (s *syntax) nodesOf(decl ast.Decl) []*syntaxNode {
	if nodes, ok := s.nodes[decl]; ok {
		return nodes
	}
	var nodes []*syntaxNode
	parent := s.root
	ast.Inspect(decl, func(n ast.Node) bool {
		if n == nil {
			parent = parent.parent
			return true
		}
		// A declaration's type spans its receiver and name, which are not its children.
		function, inFunction := parent.Node.(*ast.FuncDecl)
		parent = &syntaxNode{n, spanOf(n), parent}
		if !inFunction || n != function.Type {
			nodes = append(nodes, parent)
		}
		return true
	})
	slices.SortStableFunc(nodes, func(a, b *syntaxNode) int { return cmp.Compare(a.pos, b.pos) })
	s.nodes[decl] = nodes
	return nodes
}
