// Bench times hotlint beside golangci-lint on copies of real modules, and prints
// the table of docs/performance.md and a row for each subject. Run it from hotlint's checkout:
//
//	go run ./test/bench
//	go run ./test/bench -quick -seed 2
//	go run ./test/bench -checkout ~/etcd -config tools/.golangci.yaml -edit-in server/etcdserver -work '^package'
//	go run ./test/bench -dir /tmp/bench -subjects cobra/own -work '^mcp$' -rounds 9
//	go run ./test/bench -soak 5000
//	go run ./test/bench -scale
//
// Every timed answer must hold the finding that the edit before it planted.
// Memory is measured on Linux only.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"syscall"
)

type options struct {
	subjects *regexp.Regexp // nil leaves the choice to each trial
	work     *regexp.Regexp // nil means all but the trials that run on request
	rounds   int
	seed     uint64
	edits    int
	checkout checkout
	dir      string
	binary   string
	soak     int
	scale    bool
}

// quickWork is what tells most about an agent's edits and about CI.
const quickWork = `^(real-.*|import|file|first|team|ci-.*)$`

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.Func("subjects", "measure the subjects that match `REGEXP`, in place of each kind's usual ones", compileInto(&o.subjects))
	flag.Func("work", "measure the kinds of work that match `REGEXP`", compileInto(&o.work))
	flag.BoolFunc("quick", "the same as -work '"+quickWork+"'", func(string) error { return compileInto(&o.work)(quickWork) })
	flag.Uint64Var(&o.seed, "seed", 1, "choose the real functions to edit by this `NUMBER`")
	flag.IntVar(&o.edits, "edits", 5, "edit `N` real functions in each subject, and half as many for imports, new files and CI")
	flag.StringVar(&o.checkout.dir, "checkout", "", "measure a copy of the module or workspace in `DIR`, and no other subject")
	flag.StringVar(&o.checkout.config, "config", "", "use this `FILE` of the checkout as the config in its root")
	flag.StringVar(&o.checkout.editIn, "edit-in", "", "edit functions in this `DIR` of the checkout, for package and package-first")
	flag.StringVar(&o.checkout.exportIn, "export-in", "", "add exported functions in this `DIR` of the checkout, for export")
	flag.StringVar(&o.checkout.goModIn, "gomod-in", "", "add comments to the go.mod in this `DIR` of the checkout, for gomod")
	flag.IntVar(&o.rounds, "rounds", 3, "take the median of `N` rounds")
	flag.StringVar(&o.dir, "dir", "", "keep copies, tools and caches in `DIR` for the next run")
	flag.StringVar(&o.binary, "binary", "", "measure this hotlint `FILE` and build none")
	flag.IntVar(&o.soak, "soak", 0, "make `N` edits with all linters on, and fail unless memory stays level")
	flag.BoolVar(&o.scale, "scale", false, "compare checks at the usual size and at ten times that")
	flag.Usage = usage
	flag.Parse()
	if flag.NArg() > 0 || o.rounds < 1 || o.edits < 1 {
		usage()
		os.Exit(2)
	}
	if o.checkout.dir == "" && o.checkout != (checkout{}) {
		log.Fatal("-config, -edit-in, -export-in and -gomod-in need -checkout")
	}
	if o.checkout.dir != "" && (o.subjects != nil || o.soak != 0 || o.scale) {
		log.Fatal("-checkout does not go with -subjects, -soak or -scale")
	}
	if err := run(&o); err != nil {
		log.Fatal(err)
	}
}

func compileInto(re **regexp.Regexp) func(string) error {
	return func(pattern string) (err error) {
		*re, err = regexp.Compile(pattern)
		return err
	}
}

func usage() {
	out := flag.CommandLine.Output()
	fmt.Fprintln(out, "Usage: go run ./test/bench [flags]")
	flag.PrintDefaults()
	fmt.Fprintln(out, "\nSubjects:")
	for _, s := range subjects {
		fmt.Fprintf(out, "  %-18s %s\n", s.name, s.file)
	}
	fmt.Fprintln(out, "\nKinds of work:")
	for _, t := range trials {
		against := ", against " + t.rival.name
		if t.onRequest {
			against += " (only with -work)"
		}
		for _, k := range t.kinds {
			fmt.Fprintf(out, "  %-18s %s\n", k.name, k.title+against)
		}
	}
}

func run(o *options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if o.dir == "" {
		if o.dir, err = os.MkdirTemp("", "hotlint-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(o.dir)) }()
	}
	l, err := newLab(ctx, o.dir, o.binary)
	if err != nil {
		return err
	}
	if err := l.describe(ctx, os.Stdout); err != nil {
		return err
	}
	switch {
	case o.soak != 0:
		return soak(ctx, l, o, os.Stdout)
	case o.scale:
		return scale(ctx, l, o.rounds, os.Stdout)
	}
	return compare(ctx, l, o, os.Stdout)
}
