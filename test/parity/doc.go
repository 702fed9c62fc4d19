// Package parity compares hotlint's findings with the real golangci-lint's, on
// golangci-lint's own linter test files and on real modules. All come from the
// module cache.
//
//	go test ./test/parity                             the test files, and cobra
//	go test ./test/parity -run Files/errcheck         one linter's test files
//	go test ./test/parity -run Callers                whole outputs, for the command lines of golangci-lint's callers
//	HOTLINT_FULL=1 go test ./test/parity -timeout 0   also larger modules, dealt packages, every linter and golangci-lint's own suite
//	HOTLINT_PLUGINS=1 go test ./test/parity -run Plugin   a local plugin; with HOTLINT_FULL=1, published ones too
//
// golangci-lint's answers are kept outside the repository, by content.
package parity
