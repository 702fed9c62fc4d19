package adapt

import (
	"github.com/golangci/golangci-lint/v2/pkg/goanalysis"
	"golang.org/x/tools/go/analysis"

	"github.com/hotlint/hotlint/internal/worker/driver"
	"github.com/hotlint/hotlint/internal/worker/golangci"
)

// FactSettings returns, for each analyzer with facts, the settings of every linter
// that has or requires it, whether or not that linter is on. Call it before any
// linter is prepared, since some then change their settings.
func (l *Linters) FactSettings() (map[*analysis.Analyzer]string, error) {
	all := map[*analysis.Analyzer]string{}
	settingsOf := l.loaded.SettingsYAML()
	for _, lc := range l.loaded.AllLinters() {
		stock, ok := lc.Linter.(*goanalysis.Linter)
		if !ok {
			continue
		}
		withFacts := driver.FactAnalyzers([]*driver.Linter{{Analyzers: golangci.AnalyzersOf(stock)}})
		if len(withFacts) == 0 {
			continue
		}
		settings, err := settingsOf(lc.Name())
		if err != nil {
			return nil, err
		}
		if l.loaded.IsPlugin(lc.Name()) { // nilaway's facts hold paths from the working directory
			settings += l.loaded.Spec.Dir
		}
		for _, analyzer := range withFacts {
			all[analyzer] += settings
		}
	}
	return all, nil
}
