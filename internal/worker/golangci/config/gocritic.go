package config

import (
	"slices"
	"sync"

	critic "github.com/go-critic/go-critic/linter"
	"github.com/golangci/golangci-lint/v2/pkg/config"
)

// GocriticChecks copies gocritic's registry. Load calls it before gocritic's
// set-up can write there.
var GocriticChecks = sync.OnceValue(func() []*critic.CheckerInfo {
	return slices.DeleteFunc(critic.GetCheckersInfo(), func(check *critic.CheckerInfo) bool { return check.EmbeddedRuleguard })
})

// RunsCheck reports whether gocritic's settings turn a check on.
func RunsCheck(settings *config.GoCriticSettings, check *critic.CheckerInfo) bool {
	tagged := func(tags ...string) bool { return slices.ContainsFunc(tags, check.HasTag) }
	standard := !tagged(critic.ExperimentalTag, critic.OpinionatedTag, critic.PerformanceTag, critic.SecurityTag)
	on := !settings.DisableAll && (settings.EnableAll || standard) ||
		tagged(settings.EnabledTags...) || slices.Contains(settings.EnabledChecks, check.Name)
	off := tagged(settings.DisabledTags...) || slices.Contains(settings.DisabledChecks, check.Name)
	return on && !off
}

func runsRuleguard(settings *config.GoCriticSettings) bool {
	return slices.ContainsFunc(GocriticChecks(), func(check *critic.CheckerInfo) bool { return check.Name == "ruleguard" && RunsCheck(settings, check) })
}
