package round

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/variant/minos"
)

const (
	v1, v2 = minos.V1, minos.V2
	id     = "2026-09-25T22:41:00+00:00"
)

// site is a state folder, a saved-version file and a mock platform on loopback.
type site struct {
	*testing.T
	Config
	reply   atomic.Value // http.HandlerFunc
	fetches atomic.Int32
	logged  bytes.Buffer
}

func newSite(t *testing.T) *site {
	s := &site{T: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/scoring/network-config" {
			t.Errorf("fetched %s", r.URL)
		}
		s.fetches.Add(1)
		s.reply.Load().(http.HandlerFunc)(w, r)
	}))
	t.Cleanup(server.Close)
	s.Config = Config{
		StateDir: t.TempDir(), PlatformURL: server.URL + "/api/",
		SavedVersionFile: filepath.Join(t.TempDir(), ".minos", "scoring_version.json"),
		Logger:           slog.New(slog.NewTextHandler(&s.logged, nil)),
	}
	s.publish(v2)
	return s
}

func body(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func (s *site) publish(v minos.Version) {
	s.reply.Store(body(fmt.Sprintf(`{"burn_rate": 0.5, "scoring_version": %q}`, v)))
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) put(path, content string) {
	s.Helper()
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(content), 0o600))
}

// start stands for a server starting, or starting again.
func (s *site) start() *Resolver {
	s.Helper()
	r, err := New(s.Config)
	s.check(err)
	return r
}

func (s *site) expect(r *Resolver, id string, passed, version minos.Version, source Source) {
	s.Helper()
	got, err := r.Resolve(s.Context(), id, passed)
	if want := (Resolution{id, version, source}); err != nil || got != want {
		s.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func (s *site) refused(err error, reason fault.Reason, words string) {
	s.Helper()
	if err == nil || fault.ReasonOf(err) != reason || !strings.Contains(err.Error(), words) {
		s.Errorf("got %v, want %s with %q", err, reason, words)
	}
}

func score(ctx context.Context, r *Resolver, id string, passed minos.Version) (minos.Version, error) {
	used, err := r.Resolve(ctx, id, passed)
	if err != nil {
		return "", err
	}
	return used.Version, r.Commit(ctx, used)
}

func (s *site) score(r *Resolver, id string, passed minos.Version) error {
	_, err := score(s.Context(), r, id, passed)
	return err
}

func TestThePublishedVersionIsUsedAndSaved(t *testing.T) {
	s := newSite(t)
	s.reply.Store(body(`{"scoring_version": " V2\n"}`))
	s.expect(s.start(), id, "", v2, FromNetwork)
	saved, err := os.ReadFile(s.SavedVersionFile)
	if err != nil || string(saved) != "{\"scoring_version\": \"v2\"}\n" || s.logged.Len() > 0 {
		t.Errorf("saved %q, %v; logged %q", saved, err, &s.logged)
	}
}

func TestAFailedFetchFallsBackOnTheSavedVersionAndThenV1(t *testing.T) {
	const good = `{"scoring_version": "v1"}`
	for name, reply := range map[string]http.HandlerFunc{
		"unknown version": body(`{"scoring_version": "v3"}`),
		"not a string":    body(`{"scoring_version": 1}`),
		"missing key":     body(`{"Scoring_Version": "v1"}`),
		"not an object":   body(`["v1"]`),
		"garbled":         body(good + "<html>"),
		"empty":           body(""),
		"huge":            body(good + strings.Repeat(" ", maxReply)),
		"status":          func(w http.ResponseWriter, _ *http.Request) { http.Error(w, good, http.StatusAccepted) },
		"redirect":        func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"hang-up":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"slow": func(w http.ResponseWriter, r *http.Request) {
			body(good)(w, r)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.reply.Store(reply)
			if name == "slow" {
				s.PlatformTimeout = Timeout(50 * time.Millisecond)
			}
			r := s.start()
			s.expect(r, "nothing saved", "", v1, FromDefault)
			s.put(s.SavedVersionFile, `{"scoring_version": "v`)
			s.expect(r, "unreadable", "", v1, FromDefault)
			s.put(s.SavedVersionFile, `{"scoring_version": "v2"}`)
			s.expect(r, "saved", "", v2, FromSaved)
			s.expect(r, "nothing saved", "", v1, FromDefault)
		})
	}
}

func TestARoundKeepsItsVersionWhenThePlatformChanges(t *testing.T) {
	s := newSite(t)
	s.publish(v1)
	r := s.start()
	s.expect(r, id, "", v1, FromNetwork)
	s.publish(v2)
	s.expect(r, id, "", v1, FromNetwork)
	s.expect(s.start(), id, "", v1, FromNetwork)
	s.expect(r, "next", "", v2, FromNetwork)
	if s.fetches.Load() != 2 || strings.Count(s.logged.String(), "not comparable") != 1 {
		t.Errorf("%d fetches; logged %q", s.fetches.Load(), &s.logged)
	}
}

func TestAPassedVersionWinsUntilTheFirstScore(t *testing.T) {
	s := newSite(t)
	r := s.start()
	s.expect(r, id, "", v2, FromNetwork)
	s.expect(r, id, v1, v1, FromRequest)
	s.expect(s.start(), id, "", v1, FromRequest)
	s.check(s.score(r, id, ""))
	for _, r := range []*Resolver{r, s.start()} {
		_, err := r.Resolve(t.Context(), id, v2)
		s.refused(err, fault.RoundConflict, "scores under v1")
		s.expect(r, id, v1, v1, FromRequest)
	}
}

func TestAForgottenRoundIsNewToEveryServer(t *testing.T) {
	s := newSite(t)
	running := s.start()
	s.check(s.score(running, id, v1))
	for _, want := range []minos.Version{v1, ""} {
		if had, err := s.start().Forget(t.Context(), id); err != nil || had.Version != want {
			t.Errorf("forgot %v, %v; want %q", had, err, want)
		}
	}
	s.expect(running, id, "", v2, FromNetwork)
	s.check(s.score(running, id, v2))
	s.refused(s.score(s.start(), id, v1), fault.RoundConflict, "--forget")

	s.StateDir = ""
	inMemory := s.start()
	s.check(s.score(inMemory, id, v1))
	_, err := inMemory.Forget(t.Context(), id)
	s.check(err)
	s.check(s.score(inMemory, id, v2))
}

func TestThePlatformGetsAsLongAsValidatorsGiveIt(t *testing.T) {
	s := newSite(t)
	for text, want := range map[string]time.Duration{"": time.Minute, "7": 7 * time.Second, "2.5": 2500 * time.Millisecond, "2m": 2 * time.Minute} {
		s.PlatformTimeout = 0
		s.check(s.PlatformTimeout.UnmarshalText([]byte(" " + text)))
		if got := s.start().platform.client.Timeout; got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
	for _, text := range []string{"0", "-1", "nan", "soon"} {
		if new(Timeout).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestAScoreIsWithheldIfTheVersionChangedMeanwhile(t *testing.T) {
	s := newSite(t)
	r := s.start()
	begun, err := r.Resolve(t.Context(), id, "")
	s.check(err)
	s.expect(s.start(), id, v1, v1, FromRequest)
	s.refused(r.Commit(t.Context(), begun), fault.RoundConflict, "send it again to score under v1")
	s.check(s.score(r, id, ""))
}

func TestWithNoRoundIDNoRoundIsStored(t *testing.T) {
	s := newSite(t)
	r := s.start()
	s.check(s.score(r, "", v1))
	if _, err := os.Stat(s.SavedVersionFile); err == nil || s.fetches.Load() > 0 {
		t.Error("a passed version was fetched or saved")
	}
	s.expect(r, "", "", v2, FromNetwork)
	s.publish(v1)
	s.expect(r, "", "", v1, FromNetwork)
	if entries, _ := os.ReadDir(s.StateDir); len(entries) > 0 {
		t.Errorf("stored %v", entries)
	}
}

func TestWithNoPlatform(t *testing.T) {
	s := newSite(t)
	s.PlatformURL = ""
	r := s.start()
	_, err := r.Resolve(t.Context(), id, "")
	s.refused(err, fault.NoVersionSource, "PLATFORM_URL")
	s.expect(r, "", "", v1, FromDefault)
	s.put(s.SavedVersionFile, `{"scoring_version": "v2"}`)
	s.expect(r, id, "", v2, FromSaved)
}

func TestPlatformURLs(t *testing.T) {
	for url, fit := range map[string]bool{
		"https://platform.example": true, "http://localhost:1": true, "http://127.0.0.2": true, "http://[::1]:1/": true,
		"http://platform.example": false, "http://localhost.example": false, "http://127.0.0.1@platform.example": false,
		"platform.example": false, "ftp://localhost": false, "https://": false,
	} {
		if _, err := New(Config{PlatformURL: url}); (err == nil) != fit {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestConcurrentFirstRequestsSettleOnOneAnswer(t *testing.T) {
	s := newSite(t)
	// Both servers are made to fetch, and are told different things.
	var arrivals atomic.Int32
	both := make(chan struct{})
	s.reply.Store(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := arrivals.Add(1)
		if n == 2 {
			close(both)
		}
		<-both
		body(fmt.Sprintf(`{"scoring_version": "v%d"}`, n))(w, r)
	}))
	servers := []*Resolver{s.start(), s.start()}
	versions, _ := race(t, 32, func(i int) (minos.Version, error) { return score(t.Context(), servers[i%2], id, "") })
	if len(versions) != 1 || versions[v1]+versions[v2] != 32 || s.fetches.Load() != 2 {
		t.Errorf("scores %v after %d fetches", versions, s.fetches.Load())
	}
}

func TestRacingVersionsNeverBothScore(t *testing.T) {
	s := newSite(t)
	servers := []*Resolver{s.start(), s.start()}
	for round := range 10 {
		id := fmt.Sprint(round)
		versions, refusals := race(t, 12, func(i int) (minos.Version, error) {
			return score(t.Context(), servers[i%2], id, []minos.Version{v1, v2, ""}[i%3])
		})
		final, err := s.start().Resolve(t.Context(), id, "")
		if err != nil || len(versions) != 1 || versions[final.Version] == 0 || refusals < 4 {
			t.Errorf("scores %v and %d refusals in a round that is %v, %v", versions, refusals, final, err)
		}
	}
}

func race(t *testing.T, n int, request func(int) (minos.Version, error)) (scores map[minos.Version]int, refusals int) {
	scores = map[minos.Version]int{}
	var mu sync.Mutex
	var requests sync.WaitGroup
	for i := range n {
		requests.Go(func() {
			version, err := request(i)
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err == nil:
				scores[version]++
			case fault.ReasonOf(err) == fault.RoundConflict:
				refusals++
			default:
				t.Error(err)
			}
		})
	}
	requests.Wait()
	return scores, refusals
}

func TestACancelledCallerDoesNotSpoilTheFetch(t *testing.T) {
	s := newSite(t)
	ctx, cancel := context.WithCancel(t.Context())
	gone := make(chan struct{})
	s.reply.Store(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cancel()
		<-gone
		body(`{"scoring_version": "v2"}`)(w, r)
	}))
	r := s.start()
	if _, err := r.Resolve(ctx, id, ""); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	close(gone)
	s.expect(r, id, "", v2, FromNetwork)
}

func TestUnwritableFoldersDoNotStopScoring(t *testing.T) {
	s := newSite(t)
	// A file where the folder should be stops root too.
	obstacle := filepath.Join(s.StateDir, "rounds")
	s.put(obstacle, "")
	s.put(filepath.Dir(s.SavedVersionFile), "")
	r := s.start()
	s.check(s.score(r, id, ""))
	s.publish(v1)
	s.expect(r, id, "", v2, FromNetwork)
	s.refused(s.score(r, id, v1), fault.RoundConflict, "v2")
	for _, warning := range []string{"cannot store the round", "cannot save the scoring version"} {
		if !strings.Contains(s.logged.String(), warning) {
			t.Errorf("%q was not logged", warning)
		}
	}

	s.check(os.Remove(obstacle))
	s.expect(r, id, "", v2, FromNetwork)
	s.refused(s.score(s.start(), id, v1), fault.RoundConflict, "v2")
}

func TestRoundIDsAreOnlyText(t *testing.T) {
	s := newSite(t)
	r := s.start()
	ids := []string{"../escape", "/a/b", ".", "lock", "a\x00\n\xff", "A", "a", strings.Repeat("x", MaxIDLength)}
	for i, id := range ids {
		s.check(s.score(r, id, []minos.Version{v1, v2}[i%2]))
	}
	for i, id := range ids {
		s.expect(s.start(), id, "", []minos.Version{v1, v2}[i%2], FromRequest)
	}
	if files, _ := filepath.Glob(filepath.Join(s.StateDir, "rounds", "*.json")); len(files) != len(ids) {
		t.Errorf("stored %q", files)
	}
	s.refused(s.score(r, strings.Repeat("x", MaxIDLength+1), v1), fault.InvalidRequest, "limit")
	s.refused(s.score(r, id, "v3"), fault.InvalidRequest, "v1 or v2")
}

// The sample was written by release 81f43fa, and has settings that no longer bind.
func TestStoredFormats(t *testing.T) {
	s := newSite(t)
	sample, err := os.ReadFile("testdata/format1.json")
	s.check(err)
	path := filepath.Join(s.StateDir, "rounds", "a991bca81c14aa9f3626873e4c64ac4b6e47d0538c7ed92bf6596ea9667216ea.json")
	s.put(path, string(sample))
	s.publish(v1)
	s.expect(s.start(), id, "", v2, FromNetwork)
	s.check(s.score(s.start(), id, ""))
	s.refused(s.score(s.start(), id, v1), fault.RoundConflict, "scores under v2")
	if kept, _ := os.ReadFile(path); !bytes.Equal(kept, sample) {
		t.Errorf("the file became %s", kept)
	}

	s.put(path, `{"format": 2, "scored": "differently"}`)
	s.refused(s.score(s.start(), id, v1), fault.RoundConflict, "later release")
	s.put(path, string(sample[:40]))
	s.expect(s.start(), id, "", v1, FromNetwork)
}

func TestOldRoundsExpire(t *testing.T) {
	s := newSite(t)
	r := s.start()
	for id, age := range map[string]time.Duration{"old": retention + time.Hour, "recent": retention - time.Hour} {
		s.check(s.score(r, id, v1))
		s.check(os.Chtimes(r.ledger.path(id), time.Time{}, time.Now().Add(-age)))
	}
	s.check(os.Chtimes(filepath.Join(r.ledger.dir, "swept"), time.Time{}, time.Now().Add(-2*sweepInterval)))
	r = s.start()
	s.expect(r, "new", "", v2, FromNetwork)
	s.expect(r, "old", "", v2, FromNetwork)
	s.expect(r, "recent", "", v1, FromRequest)
}

// TestAKillInMidWrite kills a copy of the test binary that does nothing but write.
func TestAKillInMidWrite(t *testing.T) {
	const stateDirVariable = "ROUND_TEST_WRITER"
	if dir := os.Getenv(stateDirVariable); dir != "" {
		r, _ := New(Config{StateDir: dir})
		for i := 0; ; i++ {
			version := []minos.Version{v1, v2}[i%2]
			_, err := r.Resolve(t.Context(), id, version)
			fmt.Println(errors.Join(err, savedVersion(filepath.Join(dir, "saved")).write(version)))
		}
	}
	s := newSite(t)
	s.SavedVersionFile = filepath.Join(s.StateDir, "saved")
	for i := range 10 {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAKillInMidWrite$")
		writer.Env = append(os.Environ(), stateDirVariable+"="+s.StateDir)
		output, err := writer.StdoutPipe()
		s.check(err)
		s.check(writer.Start())
		if line, _ := bufio.NewReader(output).ReadString('\n'); line != "<nil>\n" {
			t.Fatalf("the writer said %q", line)
		}
		time.Sleep(time.Duration(i) * 300 * time.Microsecond)
		s.check(writer.Process.Kill())
		_ = writer.Wait()

		s.put(filepath.Join(s.StateDir, "rounds", ".leftover"), `{"format":1,"scoring_ver`)
		r := s.start()
		if got, err := r.Resolve(t.Context(), id, ""); err != nil || got.Source != FromRequest || r.saved.read() == "" {
			t.Errorf("after the kill: %v, %v, saved %q", got, err, r.saved.read())
		}
		if leftovers, _ := filepath.Glob(filepath.Join(s.StateDir, "rounds", ".*")); len(leftovers) > 0 {
			t.Errorf("left over: %q", leftovers)
		}
	}
}

func FuzzReadVersion(f *testing.F) {
	f.Add(`{"scoring_version": " V2 ", "other": [1, {}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if version, err := readVersion(strings.NewReader(text)); released(version) != (err == nil) {
			t.Errorf("got %q, %v", version, err)
		}
	})
}
