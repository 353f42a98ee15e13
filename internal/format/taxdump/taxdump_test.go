package taxdump

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/taxonomy/taxon"
)

const (
	nodes  = "1\t|\t1\t|\tno rank\t|\t\t|\n561\t|\t1\t|\tgenus\t|\tEC\t|\n562 | 561 | species\r\n\n"
	merged = "662101\t|\t562\t|\n"
	names  = "561\t|\tEscherichia\t|\t\t|\tscientific name\t|\n561\t|\tscientific name\t|\t\t|\tsynonym\t|\n1\t|\troot\t|\t\t|\tscientific_name\t|\n"
)

// archive takes names and contents in turn.
func archive(members ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for ; len(members) > 0; members = members[2:] {
		_ = w.WriteHeader(&tar.Header{Name: members[0], Size: int64(len(members[1]))})
		_, _ = w.Write([]byte(members[1]))
	}
	_ = w.Close()
	return out.String()
}

func read(files ...string) (*Dump, error) {
	d := &Dump{Tree: new(taxon.Taxonomy), Names: new(Names)}
	for ; len(files) > 0; files = files[2:] {
		if err := d.Read(context.Background(), files[0], strings.NewReader(files[1]), 3); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func TestLooseFilesAndArchive(t *testing.T) {
	for _, files := range [][]string{
		{"db/nodes.dmp", nodes, "merged.dmp.gz", merged, "names.dmp", names},
		{ArchiveFile, archive("gc.prt", "\x00", "./merged.dmp", merged, "._names.dmp", "\x00", "names.dmp", names, "taxdump/nodes.dmp", nodes)},
	} {
		d, err := read(files...)
		if err != nil {
			t.Fatal(err)
		}
		tree := d.Tree.(*taxon.Taxonomy)
		if placed, _ := tree.Remap("662101", taxon.Genus); placed.Label != "561" || tree.Nodes() != 3 || tree.Merges() != 1 {
			t.Errorf("%s: got %+v among %d nodes", files[0], placed, tree.Nodes())
		}
		if found, err := d.Names.Find([]uint64{562, 561, 1}); err != nil || !maps.Equal(found, map[uint64]string{1: "root", 561: "Escherichia"}) {
			t.Errorf("%s: got names %v, %v", files[0], found, err)
		}
	}
}

func TestNamesOverManyPagesInAnyOrder(t *testing.T) {
	var text strings.Builder
	var ids []uint64
	want := map[uint64]string{}
	for i := range uint64(30_000) {
		id := i * 7919 % 30_011
		fmt.Fprintf(&text, "%d\t|\tTaxon %[1]d\t|\t\t|\tscientific name\t|\n", id)
		if i%100 == 0 {
			ids, want[id] = append(ids, id), fmt.Sprint("Taxon ", id)
		}
	}
	d, err := read(NamesFile, text.String())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := d.Names.Find(ids); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %d names and %v, want %d", len(got), err, len(want))
	}
}

func TestRefusals(t *testing.T) {
	whole := archive(NodesFile, nodes)
	for _, c := range []struct{ name, content, want string }{
		{NodesFile, "<html>\n", "nodes.dmp line 1: expected two taxids"},
		{NodesFile, nodes + "7\t|\t1\t|", "nodes.dmp line 5: the node has no rank"},
		{NodesFile, nodes + "562\t|\t1\t|\tspecies\t|\n", "line 5: taxid 562 is there twice"},
		{MergedFile, "99999999999999999999\t|\t1\t|\n", "merged.dmp line 1"},
		{NamesFile, names + "Escherichia\n", "names.dmp line 4"},
		{ArchiveFile, archive(NodesFile, "x"), "taxdump.tar.gz: nodes.dmp line 1"},
		{ArchiveFile, whole[:530], "not a whole tar archive"},
		{"taxonomy.txt", nodes, "is not named nodes.dmp"},
	} {
		if _, err := read(c.name, c.content); fault.ReasonOf(err) != fault.MalformedFile || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(nodes, merged, names, archive(NodesFile, nodes))
	f.Fuzz(func(t *testing.T, nodes, merged, names, archive string) {
		for _, files := range [][]string{{NodesFile, nodes, MergedFile, merged, NamesFile, names}, {ArchiveFile, archive}} {
			d, err := read(files...)
			if err == nil {
				_, err = d.Names.Find([]uint64{1, 561})
			}
			if err == nil {
				_, err = d.Tree.(*taxon.Taxonomy).Remap("662101", taxon.Genus)
			}
			if err != nil && fault.ReasonOf(err) == fault.Internal {
				t.Errorf("%v is no fault of the input", err)
			}
		}
	})
}
