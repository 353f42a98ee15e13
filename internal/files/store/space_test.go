package store

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/truthscore/truthscore/internal/fault"
)

// smallDisk is a disk of 10,000 bytes that holds a store and some bytes of others.
type smallDisk struct {
	*Store
	others int64
	log    strings.Builder
}

func onSmallDisk(t *testing.T, keepFree int64) *smallDisk {
	t.Helper()
	d := &smallDisk{}
	d.Store = newStore(t.TempDir(), Config{Quota: noLimit, KeepFree: keepFree, Log: slog.New(slog.NewTextHandler(&d.log, nil))})
	d.measure = func(string) (disk, error) { return disk{size: 10_000, free: d.free()}, nil }
	if err := d.open(); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *smallDisk) free() int64 {
	free := 10_000 - d.others
	files, _ := list(d.files)
	for _, file := range files {
		free -= file.Size()
	}
	return free
}

func TestTheStoreLeavesPartOfTheDiskFree(t *testing.T) {
	for _, test := range []struct{ keepFree, others, wantFree int64 }{{0, 0, 2500}, {0, 9000, 250}, {6000, 1000, 6000}} {
		d := onSmallDisk(t, test.keepFree)
		d.others = test.others
		for i := range 50 {
			put(t, d.Store, fmt.Sprintf("%300d", i))
			if d.free() < test.wantFree {
				t.Fatalf("%+v: %d bytes are free", test, d.free())
			}
		}
		if d.free() > test.wantFree+1000 || !strings.Contains(d.log.String(), "evicted") {
			t.Errorf("%+v: %d bytes are free, and the log has:\n%s", test, d.free(), &d.log)
		}
	}
}

func TestAFullDiskIsToldFromAFileThatCanNeverFit(t *testing.T) {
	d := onSmallDisk(t, 0)
	held := lease(t, d.Store, put(t, d.Store, strings.Repeat("a", 7000)))
	defer held.Release()
	for size, want := range map[int]fault.Reason{1000: fault.StoreFull, 8000: fault.LimitExceeded} {
		if _, _, err := d.Put(t.Context(), strings.NewReader(strings.Repeat("b", size)), noLimit); fault.ReasonOf(err) != want {
			t.Errorf("%d bytes: got %v, want %s", size, err, want)
		}
	}
	if !strings.Contains(d.log.String(), "level=WARN") {
		t.Error("the refusal was not logged")
	}
}

func TestAWriteThatFindsTheDiskFullEvictsBeforeItFails(t *testing.T) {
	s := open(t, t.TempDir(), noLimit)
	sum := put(t, s, "old")
	err := s.withRoom(func() error {
		if exists(s, sum) {
			return unix.EDQUOT
		}
		return nil
	})
	if err != nil {
		t.Errorf("got %v", err)
	}
	if err := s.withRoom(func() error { return unix.ENOSPC }); fault.ReasonOf(storeError(err)) != fault.StoreFull {
		t.Errorf("with nothing to evict, got %v", err)
	}
}
