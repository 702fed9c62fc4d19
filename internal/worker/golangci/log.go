package golangci

import (
	"fmt"
	"log"

	"github.com/golangci/golangci-lint/v2/pkg/logutils"
)

// Log is the logger for golangci-lint's code. Fatalf and Panicf panic in place
// of exiting; warnings and errors go to the standard logger.
type Log struct{}

var _ logutils.Log = Log{}

func (Log) Fatalf(format string, args ...any) { panic(fmt.Errorf(format, args...)) }
func (Log) Panicf(format string, args ...any) { panic(fmt.Errorf(format, args...)) }
func (Log) Errorf(format string, args ...any) { log.Printf(format, args...) }
func (Log) Warnf(format string, args ...any)  { log.Printf(format, args...) }
func (Log) Infof(string, ...any)              {}
func (Log) Child(string) logutils.Log         { return Log{} }
func (Log) SetLevel(logutils.LogLevel)        {}
