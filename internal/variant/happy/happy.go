// Package happy runs real hap.py, with RTG vcfeval, as Minos validators do.
//
// hap.py runs in a sandbox, on files in a job folder that is removed afterwards.
// This package neither parses nor writes any of those files: it hands them, open,
// to its caller, who has confined workers do that.
package happy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/truthscore/truthscore/internal/confine/sandbox"
	"github.com/truthscore/truthscore/internal/fault"
)

// Defaults for a [Config].
const (
	DefaultTimeout   = 600 * time.Second
	DefaultMemory    = 12 << 30
	DefaultCacheSize = 20 << 30
)

const (
	// maxTasks leaves the JVM room for its threads on a machine of many cores.
	maxTasks = 2048
	// validatorHeap is the RTG_MEM that validators give vcfeval.
	validatorHeap = 8 << 30
)

// Config tells where hap.py is and sets its limits. A zero limit is the default.
type Config struct {
	// Executable is a local hap.py, run under bubblewrap. Image is a Docker image
	// whose entry point is hap.py. Exactly one of them is set.
	Executable, Image string
	// ReadOnly lists more files and folders that a local hap.py needs.
	ReadOnly []string
	// StateDir holds job folders and prepared references, in its subfolder "happy".
	// Where that cannot be written, a temporary folder stands in.
	StateDir string
	// Timeout bounds one run of hap.py, and one build of an SDF.
	Timeout time.Duration
	// Memory bounds all the processes of one run together, in bytes.
	Memory int64
	// CacheSize bounds the prepared references that are not in use, in bytes.
	CacheSize int64
	// Parallel is how many comparisons run at once; by default, one for each processor.
	Parallel int
	Logger   *slog.Logger
}

// Runner runs comparisons. It is safe for concurrent use.
type Runner struct {
	install   install
	limits    sandbox.Limits
	workspace *workspace
	cache     *cache
	turns     chan struct{}
}

// New checks that hap.py and its sandbox are there, and clears away what dead
// servers left. Its errors say what to install.
func New(ctx context.Context, config Config) (*Runner, error) {
	space, err := openWorkspace(config.StateDir, cmp.Or(config.Logger, slog.New(slog.DiscardHandler)))
	if err != nil {
		return nil, err
	}
	found, err := findInstall(ctx, config)
	if err == nil {
		space.launcher = found.launcher
		err = space.sweep(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, space.close())
	}
	return &Runner{
		install:   found,
		limits:    sandbox.Limits{Time: cmp.Or(config.Timeout, DefaultTimeout), Memory: cmp.Or(config.Memory, DefaultMemory), Tasks: maxTasks},
		workspace: space,
		cache:     &cache{space, cmp.Or(config.CacheSize, DefaultCacheSize)},
		turns:     make(chan struct{}, cmp.Or(config.Parallel, runtime.GOMAXPROCS(0))),
	}, nil
}

// Close removes the temporary folder, if one stood in for the state folder.
func (r *Runner) Close() error { return r.workspace.close() }

// Comparison is one run of hap.py, as the steps that fill and read its files.
type Comparison struct {
	// ReferenceID is equal for two references only if their content is.
	ReferenceID string
	// WriteReference writes a plain FASTA and its .fai. It is called only for a
	// reference that has not been prepared before.
	WriteReference func(fasta, index *os.File) error
	// SDF is the folder of the reference in RTG's format, or empty to have it built.
	SDF string
	// WriteInputs reports whether confident intervals apply.
	WriteInputs func(Inputs) (confident bool, err error)
	// ReadOutputs must not trust the files, nor assume that they are whole.
	ReadOutputs func(annotatedVCF, summary *os.File) error
}

// Inputs are new files: BGZF VCFs with their tabix indexes, and a plain BED.
type Inputs struct {
	Truth, TruthIndex, Query, QueryIndex, Confident *os.File
}

// Where hap.py sees its files, and their names.
const (
	insideIn        = "/job/in"
	insideOut       = "/job/out"
	insideReference = "/job/reference"
	insideSDF       = "/job/sdf"

	truthName     = "truth.vcf.gz"
	queryName     = "query.vcf.gz"
	confidentName = "confident.bed"
	fastaName     = "reference.fa"
	sdfName       = "reference.sdf"
	outputPrefix  = "happy"
)

// Compare waits its turn and runs c. Errors from c's steps are returned as they are.
func (r *Runner) Compare(ctx context.Context, c Comparison) error {
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	job, err := r.workspace.newJob(ctx)
	if err != nil {
		return err
	}
	defer job.close()

	var confident bool
	names := []string{truthName, truthName + ".tbi", queryName, queryName + ".tbi", confidentName}
	if err := fill(job.in(), names, func(f []*os.File) (err error) {
		confident, err = c.WriteInputs(Inputs{f[0], f[1], f[2], f[3], f[4]})
		return err
	}); err != nil {
		return err
	}
	ref, err := r.prepareReference(ctx, c)
	if err != nil {
		return err
	}
	defer ref.release()

	args := []string{
		insideIn + "/" + truthName, insideIn + "/" + queryName, "-r", insideReference + "/" + fastaName,
		"-o", insideOut + "/" + outputPrefix, "--threads", "4", "--engine", "vcfeval", "--engine-vcfeval-template", ref.template,
	}
	if confident {
		args = append(args, "-f", insideIn+"/"+confidentName)
	}
	exit, err := r.run(ctx, job, slices.Concat(r.install.happy, args), ref.mounts)
	if err != nil {
		return err
	}

	// Like validators, we accept any exit status from a run that wrote both files.
	summary, err := openOutput(job, ".summary.csv")
	if err != nil {
		return r.failure(exit, err, fault.HappyNoSummary, "hap.py exited with status %d and left no summary")
	}
	defer summary.Close()
	annotated, err := openOutput(job, ".vcf.gz")
	if err != nil {
		return r.failure(exit, err, fault.HappyNoVCF, "hap.py exited with status %d and left no annotated VCF")
	}
	defer annotated.Close()
	return c.ReadOutputs(annotated, summary)
}

// run runs a program and its arguments in the job's sandbox.
func (r *Runner) run(ctx context.Context, job *job, argv []string, mounts []sandbox.Mount) (sandbox.Exit, error) {
	return r.install.launcher.Run(ctx, sandbox.Command{
		Name: job.name, Program: argv[0], Args: argv[1:], Dir: "/tmp", Limits: r.limits,
		Env: append([]string{
			"HOME=/tmp",
			"HGREF=" + insideReference + "/" + fastaName,
			fmt.Sprintf("RTG_MEM=%dm", min(validatorHeap, r.limits.Memory/3*2)>>20),
			// NumPy would start a thread and a buffer for each core, and use none.
			"OPENBLAS_NUM_THREADS=1",
		}, r.install.env...),
		Mounts: append([]sandbox.Mount{
			{Host: job.in(), Inside: insideIn},
			{Host: job.out(), Inside: insideOut, Writable: true},
			{Host: job.scratch(), Inside: "/tmp", Writable: true},
			{Host: job.scratch(), Inside: "/dev/shm", Writable: true},
		}, mounts...),
	})
}

// signsOfNoMemory are what hap.py's Python, C++ and Java parts print when refused
// memory, and what hap.py prints when the kernel has killed one of them, in lower case.
var signsOfNoMemory = []string{
	"memoryerror", "bad_alloc", "cannot allocate memory", "out of memory", "insufficient memory", "return code was 137",
}

// failure explains a run that did not leave a file. format takes the exit status.
func (r *Runner) failure(exit sandbox.Exit, missing error, reason fault.Reason, format string) error {
	cause := errors.Join(missing, exit.Err())
	killed, output := exit.Status == 128+int(syscall.SIGKILL), strings.ToLower(exit.Output)
	if killed || slices.ContainsFunc(signsOfNoMemory, func(sign string) bool { return strings.Contains(output, sign) }) {
		return sandbox.OutOfMemory(r.limits.Memory).Because(cause)
	}
	return fault.New(reason, format, exit.Status).Because(cause)
}

// openOutput refuses a link or a pipe, by which a subverted hap.py could make us
// read a file outside its sandbox, or wait for ever.
func openOutput(job *job, suffix string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(job.out(), outputPrefix+suffix), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, errors.Join(fmt.Errorf("%s is empty or not a regular file", file.Name()), err, file.Close())
	}
	return file, nil
}

// fill creates the named files in dir, has write fill them, and closes them.
func fill(dir string, names []string, write func([]*os.File) error) (err error) {
	var files []*os.File
	defer func() {
		for _, file := range files {
			err = cmp.Or(err, file.Close())
		}
	}()
	for _, name := range names {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	return write(files)
}
