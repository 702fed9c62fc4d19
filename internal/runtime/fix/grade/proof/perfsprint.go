package proof

import (
	"go/ast"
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

func formatsString(s *site) bool {
	call := reported[*ast.CallExpr](s)
	if call == nil {
		return false
	}
	if s.callee(call) != "fmt.Sprint" {
		format, ok := stringLiteral(call.Args[0])
		if ok && len(call.Args) == 1 && strings.Contains(format, "%%") {
			return s.flawed("it would turn the one percent sign that %% stands for into two")
		}
		if !ok || strings.Count(format, "%") != len(call.Args)-1 {
			return false
		}
	}
	// A call's result is fixed when it returns.
	value := call.Args[len(call.Args)-1]
	return (s.callee(value) != "" || s.keepsOrder(call, value)) && s.restsOn(value) && (!s.constant(value) || s.restsOnPrinter(call))
}
