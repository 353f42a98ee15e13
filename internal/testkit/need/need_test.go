package need

import "testing"

// recorder is a test that notes how it would have ended.
type recorder struct {
	testing.TB
	ended string
}

func (r *recorder) Fatalf(string, ...any) { r.ended = "failed" }
func (r *recorder) Skipf(string, ...any)  { r.ended = "skipped" }

func TestAMissingToolFailsOnlyWhereItIsRequired(t *testing.T) {
	t.Setenv("TRUTHSCORE_TEST_REQUIRE", "sh no-such-tool")
	for tool, want := range map[string]string{"sh": "", "no-such-tool": "failed", "no-such": "skipped"} {
		r := &recorder{TB: t}
		if Tool(r, tool); r.ended != want {
			t.Errorf("%s: got %q, want %q", tool, r.ended, want)
		}
	}
}
