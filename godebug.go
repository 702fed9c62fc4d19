// This has go/build name an archive for each package of the standard library, which
// a worker then supplies: see internal/worker/golangci/adapt/archives.go. A later Go
// may not know the setting, and is only slower without it.

//go:build !go1.28

//go:debug installgoroot=all

package main
