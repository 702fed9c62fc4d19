// The tests add this file to hotlint's main package. It makes a linter misbehave
// on a file that has a comment "// fault LINTER ACTION".
package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gordonklaus/ineffassign/pkg/ineffassign"
	"github.com/nishanths/predeclared/passes/predeclared"
	"golang.org/x/tools/go/analysis"
)

func init() {
	for _, analyzer := range []*analysis.Analyzer{ineffassign.Analyzer, predeclared.Analyzer} {
		run, prefix := analyzer.Run, "// fault "+analyzer.Name+" "
		analyzer.Run = func(pass *analysis.Pass) (any, error) {
			for _, file := range pass.Files {
				for _, group := range file.Comments {
					for _, comment := range group.List {
						if action, ok := strings.CutPrefix(comment.Text, prefix); ok {
							misbehave(action)
							if action == "listen" && triggered(pass) {
								pass.Reportf(comment.Pos(), "another file has the trigger")
							}
						}
					}
				}
			}
			return run(pass)
		}
	}
}

func misbehave(action string) {
	switch action, gate, _ := strings.Cut(action, " "); action {
	case "panic":
		panic("planted panic")
	case "goroutine":
		go panic("planted panic")
		time.Sleep(time.Hour)
	case "exit":
		os.Exit(0)
	case "hang":
		time.Sleep(time.Hour)
	case "print":
		for range 3000 {
			fmt.Println(strings.Repeat("noise ", 200))
		}
	case "wait": // says that it has arrived, and goes on once the gate is open
		os.WriteFile(gate+".reached", fmt.Append(nil, os.Getpid()), 0o666)
		for _, err := os.Stat(gate); err != nil; _, err = os.Stat(gate) {
			time.Sleep(5 * time.Millisecond)
		}
	}
}

// triggered looks into other files' bodies, which an analyzer that is reused per file must not.
func triggered(pass *analysis.Pass) bool {
	for _, file := range pass.Files {
		for _, group := range file.Comments {
			if group.Text() == "trigger\n" {
				return true
			}
		}
	}
	return false
}
