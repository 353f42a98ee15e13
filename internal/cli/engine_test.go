package cli

import (
	"strings"
	"testing"
)

func TestAMissingEngineStopsStartUpAndSaysWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for words, flags := range map[string][]string{
		"--happy PATH":       {"--engine", "happy"},
		"install hap.py":     {"--engine", "shadow", "--happy", "absent/hap.py"},
		"install bubblewrap": {"--engine", "happy", "--happy", "/bin/sh"},
		"install Docker":     {"--engine", "happy", "--happy-image", "hap.py"},
	} {
		for _, command := range [][]string{
			{"serve", "--listen", "127.0.0.1:0", "--unconfined"},
			{"vcf", "--reference", "ref.fa", "--truth", "truth.vcf", "query.vcf"},
		} {
			if got := run(t, append(command, flags...)...); got.code != exitFailed || !strings.Contains(got.stderr, words) {
				t.Errorf("%s %q: %+v", command[0], flags, got)
			}
		}
	}
}
