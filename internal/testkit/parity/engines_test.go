package parity

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/cli"
	"github.com/truthscore/truthscore/internal/confine/worker"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

// setting returns a number from the environment.
func setting(t *testing.T, name string, fallback int) int {
	number, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(fallback)))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return number
}

func happyPath() string { return os.Getenv("TRUTHSCORE_TEST_HAPPY") }

func needHappy(t *testing.T) string {
	if happyPath() == "" {
		t.Skip("set TRUTHSCORE_TEST_HAPPY to a hap.py 0.3.15 executable")
	}
	return happyPath()
}

// answer is what a program made of some inputs: files, or a refusal.
type answer struct {
	// files are the annotated VCF and the tables, by name.
	files   map[string][]byte
	refusal string
}

const annotatedVCF = "out.vcf.gz"

// readOutputs returns the files in a folder that are compared.
func readOutputs(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{annotatedVCF: corpus.Read(t, filepath.Join(dir, annotatedVCF))}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "out.*.csv*"))) {
		files[filepath.Base(path)] = corpus.Read(t, path)
	}
	return files
}

// arguments returns the command line for files in dir. The engine is vcfeval
// unless an option names another.
func (in inputs) arguments(dir string) []string {
	args := []string{
		"{dir}/truth.vcf.gz", "{dir}/query.vcf.gz", "-r", "{dir}/ref.fa", "-o", "{dir}/out",
		"--threads", "4", "--scratch-prefix", "{dir}", "--no-json", "--engine", "vcfeval",
	}
	if in.hasBED {
		args = append(args, "-f", "{dir}/confident.bed")
	}
	args = append(args, slices.Concat(in.options...)...)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "{dir}", dir)
	}
	return args
}

// ask runs a program on hap.py's arguments, in a folder that it then removes.
func ask(t *testing.T, in inputs, run func(dir string, args []string) (log string, ok bool)) answer {
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	writeFiles(t, dir, indexed(t, in.texts()))
	log, ok := run(dir, in.arguments(dir))
	if !ok {
		return answer{refusal: "refuses: " + log[max(0, len(log)-1500):]}
	}
	return answer{files: readOutputs(t, dir)}
}

func askNative(t *testing.T, in inputs) answer {
	return ask(t, in, func(_ string, args []string) (string, bool) {
		var log strings.Builder
		code := cli.Run(t.Context(), append([]string{"compare"}, args...), &log, &log)
		return log.String(), code == 0
	})
}

var warnings = regexp.MustCompile(`.*( WARNING  |\[W\]|File ").*\n`)

func askHappy(t *testing.T, in inputs) answer {
	return ask(t, in, func(dir string, args []string) (string, bool) {
		cmd := exec.CommandContext(t.Context(), needHappy(t), args...)
		cmd.Dir = dir
		// On inputs this small, the JVM's optimising compiler costs more than it saves.
		cmd.Env = []string{"RTG_MEM=4g", "RTG_JAVA_OPTS=-XX:TieredStopAtLevel=1", "OPENBLAS_NUM_THREADS=1"}
		cmd.Env = append(append(cmd.Env, os.Environ()...), "TMPDIR="+dir)
		log, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			t.Fatal(err)
		}
		return warnings.ReplaceAllString(string(log), ""), err == nil
	})
}
