package config

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/golangci/golangci-lint/v2/pkg/config"
	"github.com/golangci/golangci-lint/v2/pkg/lint/linter"
	"github.com/golangci/golangci-lint/v2/pkg/lint/lintersdb"
	"github.com/golangci/misspell"
	"github.com/sirupsen/logrus"

	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// buildLinters sets l.Config and constructs every linter, on or off, as
// golangci-lint does. Each one that rejects its settings costs another attempt.
func (l *Loaded) buildLinters(ctx context.Context) ([]*linter.Config, error) {
	for ctx.Err() == nil {
		cfg, err := l.decode()
		if err != nil {
			return nil, err
		}
		l.vetNamedFiles(ctx, cfg)
		linters, culprit, err := construct(cfg)
		if err == nil {
			l.Config = cfg
			return linters, nil
		}
		if _, configured := l.doc.settingsOf(culprit)[culprit]; !configured {
			return nil, err
		}
		l.rejectSettings(culprit, strings.TrimPrefix(err.Error(), culprit+": "))
	}
	return nil, ctx.Err()
}

// constructorFrame matches a linter's constructor in a stack trace: wsl.NewV5
// makes wsl_v5. The deprecated wsl itself is made by NewV4.
var constructorFrame = regexp.MustCompile(`/pkg/golinters/(\w+)\.New(?:V4|V(\d+))?\(`)

// construct builds the linters. If one exits or panics, it is the culprit.
func construct(cfg *config.Config) (linters []*linter.Config, culprit string, err error) {
	trapConstructorExits()
	// misspell's constructor indexes its dictionary, which takes most of the time
	// and memory here. Package adapt makes another for when it runs.
	dictionary := misspell.DictMain
	misspell.DictMain = nil
	defer func() { misspell.DictMain = dictionary }()
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
			if frame := constructorFrame.FindStringSubmatch(string(debug.Stack())); frame != nil {
				culprit = strings.TrimSuffix(frame[1]+"_v"+frame[2], "_v")
			}
		}
	}()
	linters, err = lintersdb.NewLinterBuilder().Build(cfg)
	return linters, "", err
}

var trapConstructorExits = sync.OnceFunc(func() { golangci.ConstructorLogger().AddHook(exitTrap{}) })

// exitTrap panics on the error that a constructor logs just before os.Exit.
type exitTrap struct{}

func (exitTrap) Levels() []logrus.Level { return []logrus.Level{logrus.ErrorLevel} }

func (exitTrap) Fire(entry *logrus.Entry) error {
	panic(errors.New(strings.TrimPrefix(entry.Message, "[linter] ")))
}
