package main

import (
	"embed"

	"github.com/hotlint/hotlint/internal/custom"
)

// ownSource lets `hotlint custom` build from any installed hotlint. The patterns
// for the module's files also take in the stock copies that a custom build keeps.
//
//go:embed go.mod* go.sum* *.go internal all:hooks
var ownSource embed.FS

func init() { custom.Source = ownSource }
