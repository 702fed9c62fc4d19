package grade

import (
	"strings"

	"github.com/hotlint/hotlint/internal/api"
)

// row rates some rules. The tables in docs/fixes.md are generated from the rows.
type row struct {
	linters []string
	rules   []string // nil means all of them
	grade   api.Grade
	// admits is the guard of a safe rule, and shapes says in words what it admits.
	// The rule's other fixes are unsafe.
	admits func(*site) bool
	shapes string
	why    string // the reason for the grade
	// preferred starts the message of the alternative that comes first.
	preferred string
}

func (r row) preferring(message string) row {
	r.preferred = message
	return r
}

func safe(admits func(*site) bool, linters, rules, shapes, why string) row {
	r := unsafe(linters, rules, why)
	r.grade, r.admits, r.shapes = api.Safe, admits, shapes
	return r
}

// proved is safe, for a rule whose guard is in package proof.
func proved(linter, rules, shapes, why string) row {
	return safe((*site).proved, linter, rules, shapes, why)
}

func unsafe(linters, rules, why string) row {
	r := row{linters: strings.Fields(linters), grade: api.Unsafe, why: why}
	if rules != "" {
		r.rules = strings.Fields(rules)
	}
	return r
}

// A rule becomes safe only after its source has been read, with a guard, and with
// programs on both sides of that guard in testdata.
var table = []row{
	// A formatter's finding has no edits. The fixer guards its result.
	safe(nil, "gci gofmt gofumpt goimports golines swaggo", "", "Formatters that the config enables", "They lay out the same program"),
	safe((*site).spaces, "embeddedstructfieldcheck nlreturn whitespace wsl", "",
		"Empty lines, except below a directive", "The tokens stay the same"),
	safe((*site).spacesOrGroups, "wsl_v5", "",
		"The same, and grouping declarations that have no directive", "Each name keeps its scope and value"),
	safe((*site).tagsDefinedType, "tagalign", "",
		"Well-formed tags of a defined type's own fields", "Each key keeps its value, and the type its identity"),
	safe((*site).punctuates, "godot", "", "In a sentence of several words", "Only people read it"),
	safe((*site).respells, "misspell", "", "A free-standing, unquoted word in a sentence, which is no name in the file", "Only people read it"),
	safe((*site).dropsRepeat, "dupword", "", "A word such as \"the\" or \"of\" in a sentence", "Only people read it"),
	safe((*site).inSeveralWords, "gocritic", "commentFormatting", "In a sentence of several words", "Only people read it"),
	safe((*site).removesUnusedNolint, "nolintlint", "",
		"An unused directive for a named linter other than gosec, govet and staticcheck, where neither the package nor its imports differ by build",
		"It silences nothing in any build"),
	safe((*site).namesResults, "nakedret", "", "Outside `range` loops, where no local name hides a result", "A bare return returns the same variables"),
	proved("mirror", "", "`utf8`, `regexp` and `strings.Builder`, with no call in the arguments",
		"Both forms only read the same bytes"),
	proved("usestdlibvars", "", "An HTTP status, or a method in capitals, in a file that imports `net/http`", "The constant has the literal's value"),

	proved("gocritic", "unslice", "No constant, no call in the operand, and not spread over a function's parameters", "`s[:]` is `s` for a slice or a string"),
	proved("gocritic", "wrapperFunc", "`Index` compared with a literal", "`Contains` is defined as that comparison"),
	proved("govet", "composites", "A defined struct type", "Each value gets the name of its position"),

	proved("modernize", "any", "All", "`any` is an alias"),
	proved("modernize", "forvar", "No later `:=` reuses the copy", "Each iteration has its own variable already"),
	proved("modernize", "minmax", "An `if` on integers or strings whose operands have no shift, where an assignment before it can neither change them nor panic before they do", "The same operand is chosen"),
	proved("modernize", "rangeint", "`i := 0`, up to a constant or an unchanging local variable or its length", "The same values in the same order"),
	proved("modernize", "reflecttypefor", "`T{}` and `(*T)(nil)`, with `.Elem()` only for an interface", "The type is spelt as before"),
	proved("modernize", "slicesclip", "A slice of no incomplete C type, with no call in the operand", "`Clip` is defined as that expression"),
	proved("modernize", "slicescontains", "`==` with a value that cannot panic or change", "`Contains` is the same loop"),
	proved("modernize", "slicessort", "A variable or a field that holds integers or strings", "Equal elements cannot be told apart"),
	proved("modernize", "stringscutprefix", "`strings.HasPrefix` or `HasSuffix` with no call in the arguments, trimmed in a simple statement before any other call", "Nothing can change them in between"),
	proved("modernize", "stringsseq", "Strings, in a loop that calls only `strings`, `strconv`, `unicode` and built-ins other than `recover`, handles no bytes and returns no named results, within a function without `defer`",
		"The same pieces, and nothing sees the deeper stack"),

	proved("perfsprint", "bool-format hex-format integer-format", "No shift in the value", "`fmt` prints these types the same way"),
	proved("perfsprint", "string-format", "A literal format with text and no `%` but its verb, with no later call in the statement, or a literal alone", "`fmt` copies a string unchanged"),
	proved("perfsprint", "error-format", "`errors.New` for a literal without `%`", "`fmt.Errorf` returns the same type and text"),

	proved("staticcheck", "QF1001", "The forms that do not simplify, where `<` and its kin compare integers or strings, with no literal struct, interface or function type and no list of type arguments", "De Morgan's laws hold without NaN"),
	proved("staticcheck", "QF1002", "A variable or a field as the tag, no case twice, none that could panic beside a field, none of another type if it is an interface or the tag is generic, and only literals if several are constants", "The same comparisons in the same order"),
	proved("staticcheck", "QF1004", "All", "The new function is defined as the old call"),
	proved("staticcheck", "QF1008", "The first of the embedded fields in a row, outside `unsafe.Offsetof`", "The selector takes the same path"),
	proved("staticcheck", "QF1011 ST1023", "No `_`, no shift, no defined boolean type, and in the type no other package's alias, no interface's members, no type arguments and only literal lengths", "The same type is inferred"),
	proved("staticcheck", "S1002", "`true` or `false` itself, with a `bool` or as a whole condition, which is no constant and is compared only once", "The value and its type stay"),
	proved("staticcheck", "S1003 S1004", "`Index` or `Compare` compared with a literal", "`Contains` and `Equal` give the result of that comparison"),
	proved("staticcheck", "S1005", "All but a range over an array that is not a plain name", "The same operands are evaluated"),
	proved("staticcheck", "S1021 ST1017", "All", "The language gives both forms one meaning"),
	proved("staticcheck", "S1010", "No call in the expression", "The length is the default bound"),
	proved("staticcheck", "S1012 S1024", "A `time.Time` that takes no call to get", "The clock is read at the same point"),
	proved("staticcheck", "S1028", "A literal format without `%w`", "`fmt.Errorf` returns the same type and text"),
	proved("staticcheck", "S1035", "No call in the key, or after one that is no constant", "The method makes the key canonical itself"),
	proved("staticcheck", "S1039", "A value without a verb, and for `Sprintf` without `%`", "`fmt` copies a literal without verbs unchanged"),
	proved("staticcheck", "ST1013", "In a file that imports `net/http`", "The constant has the literal's value"),
	proved("staticcheck", "ST1018", "The escape, outside raw strings", "The string keeps its value"),

	unsafe("gocritic", "badSorting dynamicFmtString equalFold httpNoBody offBy1 preferFilepathJoin preferFprint "+
		"preferStringWriter redundantSprint ruleguard stringConcatSimplify stringsCompare stringXbytes timeExprSimplify zeroByteRepeat", "They call other code"),
	unsafe("govet", "assign stringintconv", "They can remove the only sign of a bug").preferring("Convert"),
	unsafe("govet", "fieldalignment", "It changes a struct's layout"),
	unsafe("govet", "inline", "It copies a body or a value that may differ by build or by version"),
	unsafe("govet", "findcall hostport printf sigchanyzer sortslice timeformat unreachable", "They repair a likely bug"),
	unsafe("modernize", "atomictypes importcomment omitzero plusbuild", "They change a field's type, a tag or a directive"),
	unsafe("modernize", "embedlit errorsastype newexpr reflecttypeassert stditerators stringsbuilder stringscut unsafefuncs",
		"They rewrite several places, and can change what a name means or when a value is computed"),
	unsafe("modernize", "mapsloop slicesbackward testingcontext waitgroupgo",
		"They differ for a nil map, a slice that the loop writes to, the time of cancelling, and a panic"),
	unsafe("perfsprint", "concat-loop", "The loop may read the string that it builds"),
	unsafe("staticcheck", "QF1003 QF1005 QF1006 QF1007 QF1009 QF1010 QF1012 S1001 S1011 S1016 S1018 S1025 S1030 S1033 S1034 S1036 S1037",
		"They differ in corners: `break`, NaN, rounding, aliasing, nil, or how often an operand is evaluated"),
	unsafe("staticcheck", "SA1004 SA4013", "They can remove the only sign of a bug").preferring("Remove"),
	unsafe("staticcheck", "SA1006 SA1008 SA1012 SA1013 SA1016 SA4026 SA4029 SA5004 SA6005 SA9002 SA9004", "They repair a likely bug"),
	unsafe("err113 errorlint", "", "They also match or create wrapped errors. A `%w` edit that misses its verb is dropped"),
	unsafe("copyloopvar fatcontext intrange noinlineerr", "", "They change a variable's scope, or how often a bound is evaluated"),
	unsafe("canonicalheader exhaustruct_v5 goheader iface importas sloglint", "", "They change a string, a tag, a licence, an API or a name"),
	unsafe("exptostd ginkgolinter protogetter testifylint usetesting", "", "They call other code"),

	{linters: []string{"revive"}, grade: api.NoFix, why: "Its edits have wrong positions, so none is offered"},
}
