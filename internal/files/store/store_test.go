package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
)

const noLimit = 1 << 40

func open(t *testing.T, dir string, quota int64) *Store {
	t.Helper()
	s := newStore(dir, Config{Quota: quota})
	if err := s.open(); err != nil {
		t.Fatal(err)
	}
	return s
}

func put(t *testing.T, s *Store, content string) string {
	t.Helper()
	sum, size, err := s.Put(t.Context(), strings.NewReader(content), noLimit)
	if err != nil || sum != digest.OfBytes([]byte(content)) || size != int64(len(content)) {
		t.Fatalf("Put of %d bytes = %s, %d, %v", len(content), sum, size, err)
	}
	return sum
}

func lease(t *testing.T, s *Store, sum string) Lease {
	t.Helper()
	l, err := s.Lease(t.Context(), sum)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func read(t *testing.T, s *Store, sum string) string {
	t.Helper()
	l := lease(t, s, sum)
	defer l.Release()
	content, err := io.ReadAll(l.File)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func wantFiles(t *testing.T, dir string, want int) {
	t.Helper()
	if files, _ := list(dir); len(files) != want {
		t.Errorf("%s holds %d files, want %d", filepath.Base(dir), len(files), want)
	}
}

func exists(s *Store, sum string) bool {
	_, err := os.Stat(filepath.Join(s.files, sum))
	return err == nil
}

func backdate(t *testing.T, s *Store, sum string, age time.Duration) {
	t.Helper()
	if err := os.Chtimes(filepath.Join(s.files, sum), time.Time{}, time.Now().Add(-age)); err != nil {
		t.Fatal(err)
	}
}

func TestFilesComeBackWhole(t *testing.T) {
	s := open(t, t.TempDir(), noLimit)
	for _, size := range []int{0, 1, blockBytes - 1, blockBytes, blockBytes + 1, 3 * blocksAhead * blockBytes} {
		content := strings.Repeat("ACGTN", size)[:size]
		if read(t, s, put(t, s, content)) != content {
			t.Errorf("a file of %d bytes changed", size)
		}
	}
	wantFiles(t, s.partial, 0)
}

func TestOpensVersion1(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	s := open(t, dir, noLimit)
	const sum = "a700d24deac0c9523bb6139371d05aa989699d0bbf0e911aea8ce62d43b0b975"
	if got := read(t, s, sum); got != "a stored file\n" {
		t.Errorf("got %q", got)
	}
	l := lease(t, s, sum)
	defer l.Release()
	if sketch, _ := digest.Sketch(l.File); !s.HasSketch(sketch) {
		t.Error("the file's sketch is not found")
	}
}

func TestEverythingIsPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	put(t, open(t, dir, noLimit), "secret")
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others (%v)", path, err)
		}
		return nil
	})
}

func TestEvictsTheLeastRecentlyUsed(t *testing.T) {
	s := open(t, t.TempDir(), 350)
	var sums []string
	for i, letter := range []string{"a", "b", "c"} {
		sums = append(sums, put(t, s, strings.Repeat(letter, 100)))
		backdate(t, s, sums[i], time.Duration(10-i)*time.Hour)
	}
	read(t, s, sums[0])
	put(t, s, strings.Repeat("d", 100))
	if !exists(s, sums[0]) || exists(s, sums[1]) || !exists(s, sums[2]) {
		t.Error("only the second file should have gone")
	}
	wantFiles(t, s.sketches, 3)
}

func TestNeverEvictsAFileInUse(t *testing.T) {
	dir := t.TempDir()
	s, other := open(t, dir, 150), open(t, dir, 150)
	sum := put(t, s, strings.Repeat("a", 100))
	held := lease(t, other, sum)
	if _, _, err := s.Put(t.Context(), strings.NewReader(strings.Repeat("b", 100)), noLimit); fault.ReasonOf(err) != fault.StoreFull {
		t.Errorf("got %v, want STORE_FULL", err)
	}
	if !exists(s, sum) {
		t.Fatal("a leased file was evicted")
	}
	held.Release()
	put(t, s, strings.Repeat("b", 100))
	if _, err := s.Lease(t.Context(), sum); !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), sum) {
		t.Errorf("got %v, want that it does not exist, without its digest", err)
	}
}

func TestRefusesAnEndlessUpload(t *testing.T) {
	endless, err := os.Open("/dev/zero")
	if err != nil {
		t.Fatal(err)
	}
	defer endless.Close()
	for _, limits := range [][2]int64{{1 << 20, noLimit}, {noLimit, 1 << 20}} {
		s := open(t, t.TempDir(), limits[0])
		if _, _, err := s.Put(t.Context(), endless, limits[1]); fault.ReasonOf(err) != fault.LimitExceeded {
			t.Errorf("got %v, want LIMIT_EXCEEDED", err)
		}
		wantFiles(t, s.partial, 0)
	}
}

func TestABrokenUploadLeavesNothing(t *testing.T) {
	s := open(t, t.TempDir(), noLimit)
	broken := io.MultiReader(strings.NewReader(strings.Repeat("a", 2*blockBytes)), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, _, err := s.Put(t.Context(), broken, noLimit); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, s.files, 0)
	wantFiles(t, s.partial, 0)
	if s.reserved != 0 {
		t.Errorf("%d bytes stay reserved", s.reserved)
	}
}

func TestADamagedFileIsNeverReadAndANewUploadMendsIt(t *testing.T) {
	damages := map[string]func(path string) error{
		"cut short":   func(path string) error { return os.Truncate(path, 2) },
		"overwritten": func(path string) error { return os.WriteFile(path, []byte("WHOLE"), 0o600) },
		"overwritten under its old date": func(path string) error {
			time.Sleep(20 * time.Millisecond) // The change time must tick.
			info, _ := os.Stat(path)
			return errors.Join(os.WriteFile(path, []byte("WHOLE"), 0o600), os.Chtimes(path, time.Time{}, info.ModTime()))
		},
	}
	for name, damage := range damages {
		for _, next := range []string{"lease", "upload", "restart"} {
			dir := t.TempDir()
			s := open(t, dir, noLimit)
			sum := put(t, s, "whole")
			held := lease(t, s, sum)
			if err := damage(filepath.Join(s.files, sum)); err != nil {
				t.Fatal(err)
			}
			if held.Stamp.Holds(held.File) {
				t.Errorf("%s: a lease from before shows no change", name)
			}
			if next == "restart" {
				s = open(t, dir, noLimit)
			}
			if next != "upload" {
				if _, err := s.Lease(t.Context(), sum); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("%s, then a %s: got %v", name, next, err)
				}
			}
			if got := read(t, s, put(t, s, "whole")); got != "whole" {
				t.Errorf("%s, then a %s: got %q", name, next, got)
			}
			held.Release()
		}
	}
}

func TestUseLeavesAFileAsItIs(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, noLimit)
	sum := put(t, s, "whole")
	backdate(t, s, sum, time.Hour)
	held := lease(t, s, sum)
	defer held.Release()
	other := open(t, dir, noLimit)
	read(t, other, put(t, other, "whole"))
	if !held.Stamp.Holds(held.File) {
		t.Error("another server's use looks like damage")
	}
}

func TestOpenClearsAbandonedUploadsAlone(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, noLimit)
	if err := os.WriteFile(filepath.Join(s.partial, "abandoned"), []byte("half"), 0o600); err != nil {
		t.Fatal(err)
	}
	r, w := io.Pipe()
	go func() {
		_, _ = w.Write(make([]byte, blockBytes+1))
		w.CloseWithError(newStore(dir, Config{Quota: noLimit}).open())
	}()
	if _, _, err := s.Put(t.Context(), r, noLimit); err != nil {
		t.Errorf("the upload in progress failed: %v", err)
	}
	wantFiles(t, s.partial, 0)
}

func TestStoresShareAFolder(t *testing.T) {
	const quota = 16_000
	dir := t.TempDir()
	stores := []*Store{open(t, dir, quota), open(t, dir, quota)}
	var users sync.WaitGroup
	for user := range 4 {
		users.Go(func() {
			for i := range 200 {
				content := strings.Repeat("x", 300+(i*7+user)%150)
				sum, _, err := stores[user%2].Put(t.Context(), strings.NewReader(content), noLimit)
				if err != nil {
					t.Error(err)
					return
				}
				l, err := stores[i%2].Lease(t.Context(), sum)
				if errors.Is(err, fs.ErrNotExist) {
					continue
				}
				if got, _ := io.ReadAll(l.File); err != nil || string(got) != content {
					t.Errorf("read %d bytes of %d: %v", len(got), len(content), err)
				}
				l.Release()
			}
		})
	}
	users.Wait()
	files, _ := list(stores[0].files)
	var total int64
	for _, file := range files {
		total += file.Size()
	}
	if total > quota+quota/4 {
		t.Errorf("the folder holds %d bytes under a quota of %d", total, quota)
	}
}
