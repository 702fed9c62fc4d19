// Package e2e runs each testdata/AREA/NAME.txtar against the real binary:
//
//	go test ./test/e2e -run TestScripts/AREA/NAME
//
// With -update, a failing cmp rewrites the expected file inside the archive.
// Scripts have the commands of github.com/rogpeppe/go-internal/testscript, and:
//
//	exits N PROGRAM ARG...  run a program, which must exit with status N
//	golangci-lint ARG...    run the real golangci-lint; with !, it must fail
//	crlf FILE...            give files CRLF line endings
//	bom FILE...             give files a byte order mark
//	snapshot                remember every file in and below $WORK
//	unchanged               no file was written, made or removed since the snapshot
//
// These read the JSON report on the last stdout, and assert a whole list, in any
// order. Without arguments the list must be empty.
//
//	findings 'PATH:LINE:COL LINTER'...
//	skipped 'PATH KIND [LINTER,...]'...
//	notices REGEXP...
package e2e
