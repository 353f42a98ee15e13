package server

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/files/digest"
	"github.com/truthscore/truthscore/internal/files/input"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

func byPath(path string) *pb.File { return &pb.File{Source: &pb.File_Path{Path: path}} }

func byDigest(sum string) *pb.File { return &pb.File{Source: &pb.File_Sha256{Sha256: sum}} }

func contentOf(file *input.File) string {
	return string(must(io.ReadAll(io.NewSectionReader(file.Handle, 0, 1<<20))))
}

// plantRoots makes two data roots, the second behind a link, beside a private
// folder. Each file holds its own name.
func plantRoots(t *testing.T) (base string, roots []string) {
	t.Helper()
	base = t.TempDir()
	for _, name := range []string{"one/a.fa", "one/a.fa.fai", "one/sdf/x", "two/a.fa", "two/b.vcf", "private/key", "one-more/key"} {
		path := filepath.Join(base, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(name), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	for link, target := range map[string]string{
		"second": "two", "one/near": "a.fa", "one/absolute": base + "/one/a.fa", "one/across": "../two/b.vcf",
		"one/out": "../private/key", "one/outside": base + "/private", "one/dangling": "../private/none", "two/b.vcf.fai": "../private/key",
	} {
		if err := os.Symlink(target, filepath.Join(base, link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(base+"/one/fifo", 0o600); err != nil {
		t.Fatal(err)
	}
	return base, []string{base + "/one", base + "/second"}
}

func TestPathsResolveUnderDataRootsAlone(t *testing.T) {
	base, roots := plantRoots(t)
	in := start(t, Config{DataRoots: roots}).newInputs()
	defer in.release()
	for path, want := range map[string]string{
		"a.fa": "one/a.fa", "b.vcf": "two/b.vcf", "./sdf/../a.fa": "one/a.fa",
		base + "/two/a.fa": "two/a.fa", base + "/second/a.fa": "two/a.fa",
		"near": "one/a.fa", "absolute": "one/a.fa", "across": "two/b.vcf",
	} {
		file, err := in.open(t.Context(), "truth", byPath(path))
		if err != nil || contentOf(file) != want || file.Name != filepath.Base(path) {
			t.Errorf("%s: got %+v, %v; want %s", path, file, err, want)
		}
	}
	for want, paths := range map[fault.Reason][]string{
		fault.FileNotFound: {"none", "sdf", "fifo", "", "a.fa/x"},
		fault.PathNotAllowed: {
			"../private/key", "../private/none", base + "/private/key", base + "/one/../private/key", base + "/one-more/key",
			"out", "outside/key", "outside/none", "dangling",
		},
	} {
		for _, path := range paths {
			_, err := in.open(t.Context(), "truth", byPath(path))
			if fault.ReasonOf(err) != want || strings.Contains(strings.Replace(err.Error(), path, "", 1), base) {
				t.Errorf("%s: got %v, want %s and no host path", path, err, want)
			}
		}
	}
}

func TestWithNoDataRootPathsAreRefused(t *testing.T) {
	_, err := start(t, Config{}).newInputs().open(t.Context(), "truth", byPath("inputs_test.go"))
	wantReason(t, err, fault.PathNotAllowed)
}

func TestADataRootMustBeAFolder(t *testing.T) {
	for _, root := range []string{"none", "inputs_test.go"} {
		if _, err := New(Config{DataRoots: []string{root}}); err == nil {
			t.Errorf("%s was accepted", root)
		}
	}
}

func TestSiblingsAndFolders(t *testing.T) {
	base, roots := plantRoots(t)
	in := start(t, Config{DataRoots: roots}).newInputs()
	defer in.release()
	if index := in.sibling(t.Context(), byPath("a.fa"), ".fai"); index == nil || contentOf(index) != "one/a.fa.fai" {
		t.Errorf("got the sibling %+v", index)
	}
	for _, file := range []*pb.File{byPath("near"), byPath("b.vcf"), byDigest(digest.OfBytes(nil))} {
		if index := in.sibling(t.Context(), file, ".fai"); index != nil {
			t.Errorf("%v has the sibling %q", file, contentOf(index))
		}
	}
	if got, err := in.folder("sdf", "sdf"); err != nil || got != must(filepath.EvalSymlinks(base+"/one/sdf")) {
		t.Errorf("got the folder %s, %v", got, err)
	}
	for path, want := range map[string]fault.Reason{"outside": fault.PathNotAllowed, "a.fa": fault.FileNotFound, "fifo": fault.FileNotFound} {
		_, err := in.folder("sdf", path)
		wantReason(t, err, want)
	}
}

func TestAFreshFileIsNeverTakenForAnEarlierOne(t *testing.T) {
	_, roots := plantRoots(t)
	in := start(t, Config{DataRoots: roots}).newInputs()
	defer in.release()
	first := must(in.open(t.Context(), "truth", byPath("a.fa")))
	if err := os.WriteFile(roots[0]+"/a.fa", []byte("ONE/A.FA"), 0o600); err != nil {
		t.Fatal(err)
	}
	if second := must(in.open(t.Context(), "truth", byPath("a.fa"))); first.ID == second.ID {
		t.Errorf("both contents have the ID %s", first.ID)
	}
}

func TestInlineAndUploadedFilesHaveTheirContent(t *testing.T) {
	s := start(t, Config{})
	in := s.newInputs()
	defer in.release()
	inline := must(in.open(t.Context(), "truth", &pb.File{Source: &pb.File_Content{Content: []byte("abc")}}))
	uploaded := must(in.open(t.Context(), "truth", byDigest(must(s.upload(t.Context(), "abc")))))
	if contentOf(inline) != "abc" || contentOf(uploaded) != "abc" || inline.Name != "truth" {
		t.Errorf("got %+v and %+v", inline, uploaded)
	}
}

func TestAnUploadIsHeldUntilReleased(t *testing.T) {
	s := start(t, Config{Limits: Limits{StoreBytes: 5}})
	in := s.newInputs()
	must(in.open(t.Context(), "truth", byDigest(must(s.upload(t.Context(), "abc")))))
	_, err := s.upload(t.Context(), "def")
	wantReason(t, err, fault.StoreFull)
	in.release()
	_, err = s.upload(t.Context(), "def")
	wantReason(t, err, "")
}

func TestUnusableFiles(t *testing.T) {
	in := start(t, Config{}).newInputs()
	for file, want := range map[*pb.File]fault.Reason{
		nil:                           fault.InvalidRequest,
		{Name: "no source"}:           fault.InvalidRequest,
		byDigest("../partial"):        fault.InvalidRequest,
		byDigest(digest.OfBytes(nil)): fault.FileNotStored,
		byPath(strings.Repeat("x", maxNameBytes+1)):            fault.InvalidRequest,
		{Source: &pb.File_Unreadable{Unreadable: "it's gone"}}: fault.FileNotFound,
		{Source: &pb.File_TooLarge{TooLarge: "over 1 MiB"}}:    fault.LimitExceeded,
	} {
		_, err := in.open(t.Context(), "truth", file)
		wantReason(t, err, want)
	}
}
