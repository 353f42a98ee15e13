package parity

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/format/fasta"
	"github.com/truthscore/truthscore/internal/format/vcf"
	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

// The files whose rows can be taken out one by one. From bedFile on they are BEDs.
const (
	truthFile = iota
	queryFile
	bedFile
	targetsFile
	regionsFile
	firstStratumFile
)

var fileNames = [...]string{"truth.vcf", "query.vcf", "confident.bed", "targets.bed", "regions.bed", "one.bed", "two.bed", "three.bed"}

// strataList names the first two strata. The second has no substrata.
const strataList = "one\tone.bed\n\n=two\ttwo.bed\n"

// inputs is one comparison, as text that can be cut down. Its slices are never
// changed in place.
type inputs struct {
	contigs []contig
	// headers are the VCFs' header lines, less those for contigs.
	headers [2][]string
	rows    []row
	hasBED  bool
	// options are hap.py's, each with its value. In them, {dir} is the files' folder.
	options [][]string
}

type contig struct{ name, bases string }

// row is a VCF record or a BED interval. start and end are zero-based.
type row struct {
	file       int
	contig     string
	start, end int
	// rest is a record's columns after POS, or an interval's fourth column.
	rest string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readText(t *testing.T, path string) string {
	return string(must(io.ReadAll(corpus.Text(t, path, corpus.Read(t, path)).Reader())))
}

// readInputs reads a reference and well-formed files in the order of fileNames. A
// path may be "".
func readInputs(t *testing.T, reference string, paths ...string) inputs {
	in := inputs{hasBED: paths[bedFile] != ""}
	for _, entry := range strings.Split(readText(t, reference), ">")[1:] {
		title, bases, _ := strings.Cut(entry, "\n")
		in.contigs = append(in.contigs, contig{strings.Fields(title)[0], strings.ReplaceAll(bases, "\n", "")})
	}
	for file, path := range paths {
		if path == "" {
			continue
		}
		for line := range strings.Lines(readText(t, path)) {
			switch line = strings.TrimSuffix(line, "\n"); {
			case line[0] != '#':
				in.rows = append(in.rows, parseRow(file, line))
			case file < bedFile && !strings.HasPrefix(line, "##contig"):
				in.headers[file] = append(in.headers[file], line)
			}
		}
	}
	return in
}

func parseRow(file int, line string) row {
	fields := strings.SplitN(line, "\t", 3)
	number, rest := must(strconv.Atoi(fields[1])), strings.SplitN(fields[2], "\t", 3)
	if file >= bedFile {
		return row{file, fields[0], number, must(strconv.Atoi(rest[0])), strings.Join(rest[1:], "\t")}
	}
	return row{file, fields[0], number - 1, number - 1 + len(rest[1]), fields[2]}
}

func (r row) String() string {
	if r.file >= bedFile {
		return strings.TrimSuffix(fmt.Sprintf("%s\t%d\t%d\t%s", r.contig, r.start, r.end, r.rest), "\t")
	}
	return fmt.Sprintf("%s\t%d\t%s", r.contig, r.start+1, r.rest)
}

func (in inputs) header(file int) []string {
	if file >= bedFile {
		return nil
	}
	lines := slices.Clone(in.headers[file])
	for _, c := range slices.Backward(in.contigs) {
		lines = slices.Insert(lines, 1, fmt.Sprintf("##contig=<ID=%s,length=%d>", c.name, len(c.bases)))
	}
	return lines
}

// rowAt returns the index of the row on a one-based line of a file.
func (in inputs) rowAt(file, line int) int {
	line -= len(in.header(file))
	return slices.IndexFunc(in.rows, func(r row) bool {
		if r.file == file {
			line--
		}
		return line == 0
	})
}

func (in inputs) records() (count int) {
	for _, r := range in.rows {
		if r.file < bedFile {
			count++
		}
	}
	return count
}

func (in inputs) without(first, past int) inputs {
	in.rows = slices.Concat(in.rows[:first], in.rows[past:])
	return in
}

var infoEnd = regexp.MustCompile(`\tEND=\d+`)

// around cuts the inputs to the bases within radius of a place. The first haploid
// truth record on X stays, on a stub of its own, since it may decide the sex.
func (in inputs) around(name string, pos, radius int) inputs {
	windows := map[string][2]int{}
	if i := slices.IndexFunc(in.rows, func(r row) bool { return r.file == truthFile && isX(r.contig) && isHaploid(r) }); i >= 0 && in.isMale() {
		windows[in.rows[i].contig] = [2]int{in.rows[i].start - 1, in.rows[i].end + 1}
	}
	windows[name] = [2]int{pos - radius, pos + radius}

	cut := inputs{headers: in.headers, hasBED: in.hasBED, options: in.options}
	for _, c := range in.contigs {
		if w, kept := windows[c.name]; kept {
			w[0] = max(0, w[0])
			windows[c.name], cut.contigs = w, append(cut.contigs, contig{c.name, c.bases[w[0]:min(len(c.bases), w[1])]})
		}
	}
	for _, r := range in.rows {
		start, end := windows[r.contig][0], windows[r.contig][1]
		if r.file >= bedFile {
			r.start, r.end = max(r.start, start), min(r.end, end)
		}
		if r.start < start || r.end > end || r.start >= r.end {
			continue
		}
		r.start, r.end = r.start-start, r.end-start
		r.rest = infoEnd.ReplaceAllStringFunc(r.rest, func(field string) string {
			return fmt.Sprint("\tEND=", must(strconv.Atoi(field[len("\tEND="):]))-start)
		})
		cut.rows = append(cut.rows, r)
	}
	return cut
}

func isX(name string) bool { return strings.TrimPrefix(name, "chr") == "X" }

func genotype(r row) *vcf.Genotype {
	gt, _, _ := strings.Cut(r.rest[strings.LastIndexByte(r.rest, '\t')+1:], ":")
	return vcf.ParseGT([]byte(gt))
}

func isHaploid(r row) bool { return genotype(r).Ploidy() == 1 }

func (in inputs) isMale() bool {
	return !slices.ContainsFunc(in.rows, func(r row) bool { return r.file == truthFile && isX(r.contig) && !genotype(r).Uniform() })
}

// texts returns the files, by name.
func (in inputs) texts() map[string][]byte {
	texts := map[string][]byte{"strata.tsv": []byte(strataList)}
	for _, c := range in.contigs {
		texts["ref.fa"] = fmt.Appendf(texts["ref.fa"], ">%s\n", c.name)
		for line := range slices.Chunk([]byte(c.bases), 60) {
			texts["ref.fa"] = append(append(texts["ref.fa"], line...), '\n')
		}
	}
	for file, name := range fileNames {
		var text bytes.Buffer
		for _, line := range in.header(file) {
			fmt.Fprintln(&text, line)
		}
		for _, r := range in.rows {
			if r.file == file {
				fmt.Fprintln(&text, r)
			}
		}
		if file != bedFile || in.hasBED {
			texts[name] = text.Bytes()
		}
	}
	return texts
}

// indexed adds the compressed files and the indexes that hap.py needs.
func indexed(t *testing.T, texts map[string][]byte) map[string][]byte {
	var fai bytes.Buffer
	if err := fasta.Rewrite(corpus.Text(t, "ref.fa", texts["ref.fa"]), io.Discard, &fai); err != nil {
		t.Fatal(err)
	}
	texts["ref.fa.fai"] = fai.Bytes()
	for _, name := range fileNames[:bedFile] {
		var packed, tbi bytes.Buffer
		if err := vcf.Repack(corpus.Text(t, name, texts[name]), "", func(int) bool { return true }, &packed, &tbi); err != nil {
			t.Fatal(err)
		}
		texts[name+".gz"], texts[name+".gz.tbi"] = packed.Bytes(), tbi.Bytes()
	}
	return texts
}

func writeFiles(t *testing.T, dir string, files map[string][]byte) {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
