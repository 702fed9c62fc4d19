package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hotlint/hotlint/internal/api"
)

// addCompletions teaches the shell the flags' values. It is called only when the
// shell asks, since cobra keeps each function for the life of the process.
func (a *app) addCompletions(root *cobra.Command) (err error) {
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if c, ok := flag.Value.(*choice); ok {
				words := cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)
				err = errors.Join(err, cmd.RegisterFlagCompletionFunc(flag.Name, words))
			} else if flag.Name == "enable" || flag.Name == "disable" || flag.Name == "enable-only" {
				err = errors.Join(err, cmd.RegisterFlagCompletionFunc(flag.Name, a.completeLinters))
			}
		})
	}
	return err
}

// completeLinters completes the last name in a list separated by commas.
func (a *app) completeLinters(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	return a.completeFromCatalog(cmd, typed, func(linter api.Linter) []cobra.Completion {
		return []cobra.Completion{cobra.CompletionWithDesc(earlier+linter.Name, linter.Summary)}
	})
}

// completeCode completes explain's arguments: a linter or a rule, then a path.
func (a *app) completeCode(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return a.completeFromCatalog(cmd, typed, func(linter api.Linter) []cobra.Completion {
		codes := []cobra.Completion{cobra.CompletionWithDesc(linter.Name, linter.Summary)}
		for _, rule := range linter.Rules {
			if strings.Contains(typed, "/") {
				rule = linter.Name + "/" + rule
			}
			codes = append(codes, cobra.CompletionWithDesc(rule, linter.Name))
		}
		return codes
	})
}

func (a *app) completeFromCatalog(cmd *cobra.Command, typed string, offer func(api.Linter) []cobra.Completion) ([]cobra.Completion, cobra.ShellCompDirective) {
	service, err := a.service()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	// The names do not depend on the config, which may be broken.
	catalog, err := service.Linters(cmd.Context(), &api.CatalogRequest{Options: api.Options{NoConfig: true, Env: a.env.Environ}, Path: a.env.Dir})
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var offers []cobra.Completion
	for _, linter := range catalog.Linters {
		offers = append(offers, offer(linter)...)
	}
	return slices.DeleteFunc(offers, func(offer cobra.Completion) bool { return !strings.HasPrefix(offer, typed) }), cobra.ShellCompDirectiveNoFileComp
}
