package main

import (
	"context"
	"fmt"
	"io"
	"strings"
)

// growths are the ways in which an input can be large, each at a size and at ten times that.
var growths = []struct {
	title        string
	usual, large shape
}{
	{"One file of 2,000 and 20,000 lines", shape{packages: 1, files: 1, functions: 200}, shape{packages: 1, files: 1, functions: 2000}},
	{"One package of 30 and 300 files", shape{packages: 1, files: 30, functions: 30}, shape{packages: 1, files: 300, functions: 30}},
	{
		"One file with 1,000 and 10,000 findings",
		shape{packages: 1, files: 1, functions: 100, findings: 10}, shape{packages: 1, files: 1, functions: 1000, findings: 10},
	},
}

// scale prints how the time and the memory of a check grow with its input.
func scale(ctx context.Context, l *lab, rounds int, out io.Writer) error {
	printHeader(out, "Input", "Usual", "Ten times", "Growth", "Usual memory", "Ten times", "Growth")
	for _, g := range growths {
		usual, err := checkNewCode(ctx, l, g.usual, rounds)
		if err != nil {
			return err
		}
		large, err := checkNewCode(ctx, l, g.large, rounds)
		if err != nil {
			return err
		}
		printRow(out, g.title, milliseconds(usual.time), milliseconds(large.time), times(ratio(large.time, usual.time)),
			megabytes(usual.all), megabytes(large.all), times(ratio(large.all, usual.all)))
	}
	fmt.Fprintf(out, "\nMedians of %d runs of `hotlint check` with the default linters and no daemon, each on code that no cache\n"+
		"has seen. The standard library is in the disk cache.\n", rounds)
	return nil
}

func checkNewCode(ctx context.Context, l *lab, size shape, rounds int) (sample, error) {
	check := &side{name: "check", program: l.hotlint}
	check.edit = func(ctx context.Context, s *site) (*change, error) {
		size.salt = serial()
		if err := size.write(s.root); err != nil {
			return nil, err
		}
		return editBody(ctx, s)
	}
	check.tool = func(ctx context.Context, s *site) (asker, error) {
		ask, err := hotlint("check")(ctx, s)
		return func(ctx context.Context, c *change) (answer, error) {
			a, err := ask(ctx, c)
			if got, want := strings.Count(a.text, generatedFinding), size.files*size.functions*size.findings; err == nil && got != want {
				err = fmt.Errorf("check reported %d of %d findings", got, want)
			}
			return a, err
		}, err
	}
	name := fmt.Sprintf("scale-%d-%d-%d", size.files, size.functions, size.findings)
	err := l.visit(ctx, generated(name, size), func(s *site) (err error) {
		s.stopUsingDaemon()
		for err == nil && len(check.samples) < 1+rounds {
			err = check.measure(ctx, s)
		}
		return err
	})
	if err != nil {
		return sample{}, err
	}
	return summarise(check.samples[1:]), nil
}
