package golangci

// This file holds every reach into golangci-lint's private parts.
// TestPrivateParts fails when an upgrade moves one.

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/golangci/golangci-lint/v2/pkg/fsutils"
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/sirupsen/logrus"
	"golang.org/x/tools/go/analysis"
)

//go:linkname linterLogger github.com/golangci/golangci-lint/v2/pkg/golinters/internal.LinterLogger
var linterLogger *logutils.StderrLog

// ConstructorLogger is where linters' constructors complain before they exit.
func ConstructorLogger() *logrus.Logger {
	return *PrivateField[*logrus.Logger](linterLogger, "logger")
}

// AnalyzersOf returns a linter's analyzers, or nothing for a stub.
func AnalyzersOf(l linter.Linter) []*analysis.Analyzer {
	if l, ok := l.(*goanalysis.Linter); ok {
		return *PrivateField[[]*analysis.Analyzer](l, "analyzers")
	}
	return nil
}

// ServeOnly makes a line cache, and the file cache below it, hold just one text.
func ServeOnly(lines *fsutils.LineCache, path string, text []byte) {
	PrivateField[sync.Map](lines, "files").Clear()
	files := PrivateField[sync.Map](*PrivateField[*fsutils.FileCache](lines, "fileCache"), "files")
	files.Clear()
	files.Store(path, text)
}

// PrivateField returns the address of a field of the struct that owner points
// to. It panics unless the field exists and has type T.
func PrivateField[T, Owner any](owner *Owner, name string) *T {
	field := reflect.ValueOf(owner).Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Interface().(*T)
}
