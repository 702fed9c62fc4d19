package grade

import "github.com/hotlint/hotlint/internal/api"

// SafeRules lists each linter and rule that the table grades safe.
func SafeRules() (all [][2]string) {
	for _, r := range table {
		if r.grade != api.Safe {
			continue
		}
		for _, linter := range r.linters {
			if r.rules == nil {
				all = append(all, [2]string{linter, linter})
			}
			for _, rule := range r.rules {
				all = append(all, [2]string{linter, rule})
			}
		}
	}
	return all
}
