package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hotlint/hotlint/internal/setup"
)

func (a *app) setupLinkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   setup.LinkName,
		Short: "Make a link under whose name hotlint stands in for golangci-lint",
		Long: `Make a link named golangci-lint, so that Makefiles, editors and CI run hotlint
when they call that program. A real golangci-lint is never replaced.`,
		Args: cobra.NoArgs,
	}
	dir := cmd.Flags().String("dir", "", "make the link in `DIR`, and not beside hotlint")
	remove := cmd.Flags().Bool("remove", false, "take the link away again")
	cmd.RunE = func(*cobra.Command, []string) error {
		link, err := setup.FindLink(a.env, *dir)
		if err != nil {
			return err
		}
		done := "Nothing to change."
		switch {
		case *remove && link.Exists:
			done, err = "Removed "+link.Path, os.Remove(link.Path)
		case !*remove && !link.Current:
			done, err = "Created "+link.Path, link.Make()
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(a.env.Stdout, done)
		if obstacle := link.Obstacle(a.env); obstacle != "" && !*remove {
			fmt.Fprintln(a.env.Stderr, "warning:", obstacle)
		}
		return nil
	}
	return cmd
}
