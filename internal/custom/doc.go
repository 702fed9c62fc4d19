// Package custom builds hotlint with golangci-lint's module plugins, and finds
// the build that serves a repository.
//
// A plugin is somebody's code, so only the user's command builds one. A build goes
// to two places: the destination, which is the user's to run, and a private
// directory, whose copy is the only one that hotlint starts. An index there says
// which repository each copy serves, and what it was made from.
package custom
