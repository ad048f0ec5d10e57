// Command roclab shows what a classifier's threshold does. It serves the
// workbench and the lessons, and evaluates files from the command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/version"
	"github.com/roclab/roclab/static"
)

const description = `See what a classifier's threshold does.

  roclab                         serve the web application on this computer
  roclab --addr :8080 --db PATH  serve it to others (see roclab serve --help)
  roclab eval scores.csv         print the report for a file
  roclab open scores.csv         explore a file in the browser, storing nothing`

type commands struct {
	Serve    serveCommand     `cmd:"" default:"withargs" help:"Serve the workbench, the lessons and the API. This is the default."`
	Eval     evalCommand      `cmd:"" help:"Print the report for a file of labels and scores."`
	Open     openCommand      `cmd:"" help:"Explore a file in the browser, with all its columns, and store nothing."`
	Push     pushCommand      `cmd:"" help:"Save a file as the first or next version of a dataset on a server, and print its report."`
	Backup   backupCommand    `cmd:"" help:"Copy the saved datasets to a new SQLite file, even while serving."`
	Datasets datasetsCommand  `cmd:"" help:"List saved datasets, delete them, or make them public."`
	Licences licencesCommand  `cmd:"" aliases:"licenses" help:"Print the licences of roclab and of all that it contains."`
	Python   pythonCommand    `cmd:"" hidden:""`
	Version  kong.VersionFlag `help:"Print the version."`
}

type licencesCommand struct{}

func (licencesCommand) Run() error {
	_, err := fmt.Print(static.Licences)
	return err
}

func main() {
	prepareHeap()
	if err := run(); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "roclab:", err)
		if errors.As(err, new(unmet)) {
			os.Exit(3)
		}
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	var all commands
	flags := func(command string, scopes param.Scope) kong.Plugins {
		if !slices.Contains(os.Args, command) { // they take milliseconds to make
			return nil
		}
		return flagsFor(scopes)
	}
	all.Eval.Plugins = flags("eval", param.Drawing)
	all.Open.Plugins = flags("open", param.Opening)
	all.Push.Plugins = flags("push", param.Pushing)
	parser, err := kong.New(&all,
		kong.Name("roclab"),
		kong.Description(description),
		kong.Vars{"version": "roclab " + version.String()},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.WithHyphenPrefixedParameters(true), // for --threshold -1
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	if err != nil {
		return err
	}
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		return fmt.Errorf("%w (see roclab --help)", err)
	}
	return inShell.advise(command.Run())
}
