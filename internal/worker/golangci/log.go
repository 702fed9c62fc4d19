package golangci

import (
	"fmt"
	"log"

	"github.com/golangci/golangci-lint/v2/pkg/logutils"
)

// Fatal is the value that golangci-lint's code panics with in place of exiting.
type Fatal string

func (f Fatal) Error() string { return string(f) }

// Log is the logger for golangci-lint's code. Fatalf and Panicf panic with a
// Fatal; warnings and errors go to the standard logger.
type Log struct{}

var _ logutils.Log = Log{}

func (Log) Fatalf(format string, args ...any) { panic(Fatal(fmt.Sprintf(format, args...))) }
func (Log) Panicf(format string, args ...any) { panic(Fatal(fmt.Sprintf(format, args...))) }
func (Log) Errorf(format string, args ...any) { log.Printf(format, args...) }
func (Log) Warnf(format string, args ...any)  { log.Printf(format, args...) }
func (Log) Infof(string, ...any)              {}
func (Log) Child(string) logutils.Log         { return Log{} }
func (Log) SetLevel(logutils.LogLevel)        {}
