// Package early acts before golangci-lint's packages are initialised, which takes
// longer than a warm check does.
//
// Go initialises a package once its imports are done, in the order of import
// paths. This one imports only what package os does, so its init runs within the
// first millisecond. It does one of three things:
//
//   - It has the daemon carry out `check`, `run` or `hook`: it forwards the command
//     line, the variables, the working directory and standard input, prints what
//     comes back and exits. If that fails, or the daemon declines, it returns, having
//     printed no result, and the program starts as usual.
//   - It exits at a hook event that package screen finds irrelevant.
//   - Without a daemon it starts a worker, to initialise alongside this process.
package early

// ConsumedInput is what was read of standard input before the usual start.
var ConsumedInput []byte

// Ballast keeps the collector from running while the other packages initialise, which
// would cost a seventh of a short run. It is never touched, and main lets go of it.
var Ballast []byte
