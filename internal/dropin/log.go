package dropin

import (
	"fmt"
	"path"

	"github.com/golangci/golangci-lint/v2/pkg/logutils"
	"github.com/sirupsen/logrus"
)

// logger writes golangci-lint's log lines. Unlike golangci-lint's own, it serves
// one caller and never exits.
type logger struct {
	out  *logrus.Logger
	name string
}

func (in *invocation) newLogger() logutils.Log {
	out := logrus.New()
	out.Out = &in.stderr
	out.Formatter = &logrus.TextFormatter{DisableTimestamp: true, ForceColors: in.Env.StderrTerminal && in.colors(true)}
	if !in.isOn("verbose") {
		out.Level = logrus.WarnLevel
	}
	if level, err := logrus.ParseLevel(in.Env.Getenv("LOG_LEVEL")); err == nil {
		out.Level = max(min(out.Level, level), logrus.ErrorLevel)
	}
	return &logger{out: out}
}

func (l *logger) logf(level logrus.Level, format string, args []any) {
	text := fmt.Sprintf(format, args...)
	if l.name != "" {
		text = "[" + l.name + "] " + text
	}
	l.out.Log(level, text)
}

func (l *logger) Fatalf(format string, args ...any) { l.logf(logrus.PanicLevel, format, args) }
func (l *logger) Panicf(format string, args ...any) { l.logf(logrus.PanicLevel, format, args) }
func (l *logger) Errorf(format string, args ...any) { l.logf(logrus.ErrorLevel, format, args) }
func (l *logger) Warnf(format string, args ...any)  { l.logf(logrus.WarnLevel, format, args) }
func (l *logger) Infof(format string, args ...any)  { l.logf(logrus.InfoLevel, format, args) }
func (l *logger) Child(name string) logutils.Log    { return &logger{l.out, path.Join(l.name, name)} }
func (l *logger) SetLevel(logutils.LogLevel)        {}
