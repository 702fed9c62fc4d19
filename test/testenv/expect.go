package testenv

import (
	"reflect"
	"strings"
	"testing"
)

// Equal fails the test unless two values are deeply equal.
func Equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// Contains fails the test unless a text holds another.
func Contains(tb testing.TB, text, want string) {
	tb.Helper()
	if !strings.Contains(text, want) {
		tb.Errorf("%q is not in:\n%s", want, text)
	}
}
