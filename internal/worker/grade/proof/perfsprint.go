package proof

import (
	"go/ast"
	"regexp"
	"strings"
)

var perfsprint = map[string]guard{
	"bool-format":    formatsValue,
	"hex-format":     formatsValue,
	"integer-format": formatsValue,
	"error-format":   func(s *site) bool { return strings.HasSuffix(s.issue.Text, "errors.New") && formatsString(s) },
	"string-format":  formatsString,
}

// formatsValue rests on the value's type, by which the rule picks a function.
func formatsValue(s *site) bool {
	call := reported[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	value := call.Args[len(call.Args)-1]
	return !shifts(value) && s.restsOn(value)
}

var (
	bareVerb = regexp.MustCompile(`^%(?:\[1\])?[sv]$`)
	// joinedVerb is a format with one plain verb, at either end.
	joinedVerb = regexp.MustCompile(`^%(?:\[1\])?[sv][^%]*$|^[^%]*%(?:\[1\])?[sv]$`)
	// forgottenVerb is in a text that was meant as a format, and vet would say so.
	forgottenVerb = regexp.MustCompile(`%[-+#\d.]*[a-zA-Z]`)
)

func formatsString(s *site) bool {
	call := reported[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	bare := s.callee(call) == "fmt.Sprint"
	if !bare {
		format, ok := stringLiteral(call.Args[0])
		bare = len(call.Args) > 1 && bareVerb.MatchString(format)
		if ok && len(call.Args) == 1 && strings.Contains(format, "%%") {
			return s.Flawed("it would turn the one percent sign that %% stands for into two")
		}
		if !ok || strings.Count(format, "%") != len(call.Args)-1 || len(call.Args) > 1 && !joinedVerb.MatchString(format) {
			return false
		}
	}
	value := call.Args[len(call.Args)-1]
	// The call makes a copy, which matters for a string that lies on a buffer.
	if text, ok := stringLiteral(value); bare && (!ok || forgottenVerb.MatchString(text)) {
		return false
	}
	if s.constant(value) {
		return !s.measured(call) && s.mayBeConstant(call) && s.restsOn(value)
	}
	// The copy would be put off past a later call. A call's result is otherwise fixed when it returns.
	return s.precedesNoCall(call) && (s.callee(value) != "" || s.keepsOrder(call, value) && !s.measured(call)) && s.restsOn(value)
}
