package engine

import (
	"os"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/source"
	"github.com/hotlint/hotlint/internal/worker/store"
)

// factSalt identifies the code and the settings behind some analyzers' facts. It
// leaves out the rest of the config, so that modules share their dependencies' facts.
func (e *Engine) factSalt(analyzers []*analysis.Analyzer) source.Hash {
	key := new(store.Key)
	if build, ok := debug.ReadBuildInfo(); ok {
		key.Add(build.GoVersion)
		for _, dep := range build.Deps {
			key.Add(dep.Path, dep.Version)
			if replacement := dep.Replace; replacement != nil {
				key.Add(replacement.Path, replacement.Version)
				if replacement.Sum == "" { // a directory, whose content only the program identifies
					key.AddHash(e.program)
				}
			}
		}
	}
	for _, analyzer := range analyzers {
		key.Add(analyzer.Name, e.factSettings[analyzer])
	}
	return key.Sum()
}

// issueSalt identifies this program and the config, whose files have the given sum.
func (e *Engine) issueSalt(config source.Hash) source.Hash {
	run := e.config.Config.Run
	return new(store.Key).AddHash(e.program).AddHash(config).Add(run.Go).Add(run.BuildTags...).Sum()
}

// programSum identifies the running program.
func programSum() (source.Hash, error) {
	path, err := os.Executable()
	if err != nil {
		return source.Hash{}, err
	}
	program, err := os.Open(path)
	if err != nil {
		return source.Hash{}, err
	}
	defer program.Close()
	// The go command puts its build ID, a hash of the program, near the start.
	head := make([]byte, 64<<10)
	_, err = program.ReadAt(head, 0)
	return source.Sum(head), err
}
