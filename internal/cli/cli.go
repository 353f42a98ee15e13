// Package cli is the truthscore command line.
//
// Every command but serve is a client of the service, which runs in this process
// when no server is named. Results go to stdout and all else to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/server"
)

// Exit codes.
const (
	exitOK     = 0 // Every input was scored.
	exitFailed = 1 // An input was not scored, or was bad.
	exitUsage  = 2
)

// root holds the flags that come before a command.
type root struct {
	Version kong.VersionFlag `env:"-" help:"Print the version and exit."`
}

// command is one of the program's commands. Its flags have a method
// Run(context.Context, *app) error.
type command struct {
	name, help string
	flags      any
}

func allCommands() []command {
	return []command{
		{"demo", "Score a small built-in round and table.", &demoCommand{}},
		{"vcf", "Score variant callsets against a truth set.", &vcfCommand{}},
		{"rank", "Rank caller settings over several rounds.", &rankCommand{}},
		{"annotations", "Score taxonomic annotators against each read's true taxid.", &annotationsCommand{}},
		{"compare", "Compare two VCFs, with hap.py's command line and output files.", &compareCommand{}},
		{"round", "Tell which scoring version a round uses.", &roundCommand{}},
		{"serve", "Run the gRPC service.", &serveCommand{}},
	}
}

// commandsFor returns the command that args name, or else all. Building a parser for
// all of them would take a tenth of the time in which a callset is scored.
func commandsFor(args []string) []command {
	commands := allCommands()
	if i := slices.IndexFunc(commands, func(c command) bool { return len(args) > 0 && c.name == args[0] }); i >= 0 {
		return commands[i : i+1]
	}
	return commands
}

// errReported makes a command exit with 1 when it has already said why.
var errReported = errors.New("failure already reported")

// usageError makes a command exit with 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app is what a command gets from the process that it runs in.
type app struct {
	stdout, stderr io.Writer
	// parsed is the command line.
	parsed   *kong.Context
	cleanups []func()
}

// onExit has cleanup run after the command, before those registered earlier.
func (a *app) onExit(cleanup func()) { a.cleanups = append(a.cleanups, cleanup) }

func (a *app) cleanUp() {
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
}

// Main runs this process's command line, or its jobs if it is a worker, and exits.
func Main() {
	server.RunIfWorker()
	// Most commands then end before their first collection, which costs a tenth of a small job.
	if len(os.Args) > 1 && os.Args[1] != "serve" {
		worker.GC{Floor: 32 << 20}.Adopt()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the command to finish; a second one kills it.
	context.AfterFunc(ctx, stop)
	args := os.Args[1:]
	if filepath.Base(os.Args[0]) == "hap.py" { // A link of that name stands in for hap.py.
		args = append([]string{"compare"}, args...)
	}
	os.Exit(Run(ctx, args, os.Stdout, os.Stderr))
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	answered := false // Kong answers --help and --version itself.
	commands := commandsFor(args)
	parser := newParser(commands, kong.Writers(stdout, stderr), kong.Exit(func(int) { answered = true }), kong.BindFor(ctx))
	parsed, err := parse(parser, commands, args)
	if answered {
		return exitOK
	}
	if err != nil {
		err = usageError{err}
	} else {
		a := &app{stdout: stdout, stderr: stderr, parsed: parsed}
		err = parsed.Run(a)
		a.cleanUp()
	}
	return report(ctx, stderr, err)
}

// respeller is a command that accepts spellings of its flags that kong does not.
type respeller interface {
	respell(flags []*kong.Flag, args []string) ([]string, error)
}

func parse(parser *kong.Kong, commands []command, args []string) (*kong.Context, error) {
	if r, ok := commands[0].flags.(respeller); ok && len(commands) == 1 {
		rest, err := r.respell(parser.Model.Children[0].Flags, args[1:])
		if err != nil {
			return nil, err
		}
		args = slices.Concat(args[:1], rest)
	}
	return parser.Parse(args)
}

func newParser(commands []command, options ...kong.Option) *kong.Kong {
	for _, c := range commands {
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.flags))
	}
	return kong.Must(&root{}, append(options,
		kong.Name("truthscore"),
		kong.Description("Score bioinformatics results against known truth."),
		kong.DefaultEnvars("TRUTHSCORE"),
		kong.Vars{"version": "truthscore " + version()},
		defaults(),
		kong.ExplicitGroups(flagGroups()),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
	)...)
}

// report says what went wrong, and returns the exit code for it.
func report(ctx context.Context, stderr io.Writer, err error) int {
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitOK
	case misused:
		fmt.Fprintf(stderr, "truthscore: %s\nRun it with --help for usage.\n", describe(err))
		return exitUsage
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "truthscore: interrupted")
	case !errors.Is(err, errReported):
		fmt.Fprintf(stderr, "truthscore: %s\n", describe(err))
	}
	return exitFailed
}

// describe renders err for a terminal, a gRPC status by its message alone.
func describe(err error) string {
	text := err.Error()
	if failed, ok := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err); ok {
		text = strings.Replace(text, failed.Error(), failed.GRPCStatus().Message(), 1)
	}
	return printable(text)
}
