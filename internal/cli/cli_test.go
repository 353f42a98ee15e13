package cli

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/truthscore/truthscore/server"
)

func TestExitCodes(t *testing.T) {
	for line, want := range map[string]struct {
		code int
		says string
	}{
		"--version":                    {0, "truthscore "},
		"round --help":                 {0, "--server"},
		"round r --scoring-version V2": {0, "round r uses v2 (source: request)"},
		"serve --help":                 {0, "--max-upload=32 GiB"},
		"--help":                       {0, "annotations"},
		"round r":                      {1, "nothing tells the version"},
		"":                             {2, "--help"},
		"round":                        {2, "<id>"},
		"round r --scoring-version v3": {2, "neither v1 nor v2"},
		"serve --max-upload lots":      {2, "not a size"},
		"serve --queue 0":              {2, "positive"},
		"serve --tls-cert c":           {2, "--tls-key"},
		"serve --token-file /dev/null": {1, "is empty"},
		"serve --data-root none":       {1, "data root none"},
		"round r --server 127.0.0.1:0 --platform-url http://127.0.0.1:0": {2, "--platform-url has no effect"},
	} {
		got := run(t, strings.Fields(line)...)
		said, silent := got.stdout, got.stderr
		if want.code != 0 {
			said, silent = silent, said
		}
		if got.code != want.code || !strings.Contains(said, want.says) || silent != "" {
			t.Errorf("%q: got %+v, want %+v", line, got, want)
		}
	}
}

func TestRoundAsksThePlatform(t *testing.T) {
	platform := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"scoring_version": "v2"}`)
	}))
	defer platform.Close()
	t.Setenv("PLATFORM_URL", platform.URL)
	// An empty --server overrides the environment's.
	t.Setenv("TRUTHSCORE_SERVER", "127.0.0.1:0")
	got := run(t, "round", "--server=", "--json", "r")
	if want := (outcome{stdout: `{"round":"r","version":"v2","version_source":"network"}` + "\n"}); got != want {
		t.Errorf("got %+v", got)
	}
	if _, err := os.Stat(os.Getenv("MINOS_SCORING_VERSION_STATE")); err != nil {
		t.Error(err)
	}
}

func TestALocalRunLeavesNoState(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state")
	got := run(t, "vcf", "--state-dir", state, "--reference", "../../demo/ref.fa.gz", "--truth", "../../demo/truth.vcf.gz", "../../demo/careful.vcf.gz")
	if _, err := os.Stat(state); got.code != 0 || err == nil {
		t.Errorf("got %+v, and the state folder has the error %v", got, err)
	}
}

func TestEveryFlagHasAVariable(t *testing.T) {
	for _, command := range newParser(allCommands()).Model.Children {
		for _, flag := range command.Flags {
			// Flags that stand in for hap.py's and SamovaR's own have none, as there.
			borrowed := flag.Tag.Get("env") == "-" && (command.Name == "compare" || command.Name == "annotations")
			// A variable that was left set must not turn a command into another.
			changesCommand := flag.Name == "forget" || flag.Name == "private"
			if !flag.Hidden && !changesCommand && !borrowed && (len(flag.Envs) == 0 || !strings.HasPrefix(flag.Envs[0], "TRUTHSCORE_")) {
				t.Errorf("%s --%s has the variables %v", command.Name, flag.Name, flag.Envs)
			}
		}
	}
}

func TestStrictModeIsReadAsMinosReadsIt(t *testing.T) {
	for value, want := range map[string]minosSwitch{"1": true, "Yes": true, "ON": true, "true": true, "": false, "0": false, "strict": false} {
		t.Setenv("MINOS_OVERCALL_STRICT", " "+value)
		var parsed serveCommand
		if _, err := newParser([]command{{name: "serve", flags: &parsed}}).Parse([]string{"serve"}); err != nil || parsed.OvercallStrict != want {
			t.Errorf("%q: got %v, %v", value, parsed.OvercallStrict, err)
		}
	}
}

func TestOnlyLoopbackIsOpenByDefault(t *testing.T) {
	tokens := []string{"token"}
	for name, test := range map[string]struct {
		flags accessFlags
		cfg   server.Config
		want  bool
	}{
		"nothing":              {},
		"a token alone":        {cfg: server.Config{Tokens: tokens}},
		"TLS alone":            {cfg: server.Config{TLS: &tls.Config{}}},
		"TLS and a token":      {cfg: server.Config{TLS: &tls.Config{}, Tokens: tokens}, want: true},
		"TLS and certificates": {cfg: server.Config{TLS: &tls.Config{ClientCAs: x509.NewCertPool()}}, want: true},
		"a proxy":              {flags: accessFlags{BehindProxy: true}, want: true},
	} {
		for address, loopback := range map[string]bool{"127.0.0.1:0": true, "[::1]:0": true, "": false, ":0": false, "0.0.0.0:0": false, "192.0.2.1:0": false} {
			if _, err := test.flags.permit(&test.cfg, "--listen", address); (err == nil) != (test.want || loopback) {
				t.Errorf("%q with %s: got %v", address, name, err)
			}
		}
	}
}

func TestATokenIsAWholeLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	for content, want := range map[string][]string{
		"\uFEFF# rotated in May\r\n one \r\n\r\ntwo words": {"one", "two words"},
		"# none yet\n":            nil,
		"\xff\xfeo\x00n\x00e\x00": nil,
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := readTokens(path); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestErrorsStayTextInATerminal(t *testing.T) {
	err := fmt.Errorf("é.vcf: %w", status.Error(codes.NotFound, "a\x1b[2J\nb\u202e"))
	if got, want := describe(err), `é.vcf: a\x1b[2J\nb\u202e`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
