package table

import (
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/truthscore/truthscore/internal/fault"
	"github.com/truthscore/truthscore/internal/format/text"
)

func annotatorsOf(t *Table) (names []string) {
	for _, c := range t.Columns {
		if c.Annotator != "" {
			names = append(names, c.Annotator)
		}
	}
	return names
}

func open(content string) (*Table, error) {
	return Open("t.csv", text.NewStream(strings.NewReader(content)))
}

// dictionary numbers trimmed cells, with one number for all that are missing.
type dictionary struct {
	mu     sync.Mutex
	codes  map[string]Code
	labels []string
}

func labelOf(cell string) (string, error) {
	label := strings.TrimSpace(cell)
	if slices.Contains([]string{"", "NA", "#N/A"}, label) {
		label = "0"
	}
	return label, CheckLabel(cell)
}

func (d *dictionary) code(cell string) (Code, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	label, err := labelOf(cell)
	if _, known := d.codes[label]; !known {
		d.codes[label], d.labels = Code(len(d.labels)), append(d.labels, label)
	}
	return d.codes[label], err
}

// scanCodes reads the truth and then each annotator's call.
func scanCodes(t *Table, workers int, add func(worker int, reads []Code) error) (*dictionary, error) {
	d, annotators := &dictionary{codes: map[string]Code{"0": 0}, labels: []string{"0"}}, annotatorsOf(t)
	var coders []*Coder
	for range workers {
		coders = append(coders, NewCoder(d.code))
	}
	var fields []Field
	for i, c := range t.Columns {
		if c.HoldsLabels() {
			fields = append(fields, Field{i, 1 + slices.Index(annotators, c.Annotator), coders})
		}
	}
	return d, t.Scan(context.Background(), workers, make([]Code, 1+len(annotators)), fields, add)
}

// scan returns each read's labels, truth first, as the parallel reader finds them.
func scan(text string, workers int) (reads []string, err error) {
	t, err := open(text)
	if err != nil {
		return nil, err
	}
	found := make([][]Code, workers)
	d, err := scanCodes(t, workers, func(worker int, codes []Code) error {
		found[worker] = append(found[worker], codes...)
		return nil
	})
	for read := range slices.Chunk(slices.Concat(found...), 1+len(annotatorsOf(t))) {
		var labels []string
		for _, code := range read {
			labels = append(labels, d.labels[code])
		}
		reads = append(reads, strings.Join(labels, " "))
	}
	return reads, err
}

// scanPlainly is scan by way of EachRow, which has no fast path.
func scanPlainly(text string) (reads []string, err error) {
	t, err := open(text)
	if err != nil {
		return nil, err
	}
	err = t.EachRow(context.Background(), func(fields [][]byte) error {
		labels := []string{"0"}
		for i, c := range t.Columns {
			if !c.HoldsLabels() {
				continue
			}
			label, err := labelOf(string(fields[i]))
			if err != nil {
				return err
			}
			if c.IsTruth() {
				labels[0] = label
			} else {
				labels = append(labels, label)
			}
		}
		reads = append(reads, strings.Join(labels, " "))
		return nil
	})
	return reads, err
}

const clean = "seq,taxID_a_0,true\nr1,562,562\nr2,,12345678\nr3,9606,\n"

var savedForms = map[string]string{
	"clean":                 clean,
	"tabs":                  strings.ReplaceAll(clean, ",", "\t"),
	"CRLF, no last end":     strings.TrimSpace(strings.ReplaceAll(clean, "\n", "\r\n")),
	"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
	"spaces":                strings.ReplaceAll(clean, ",", " , "),
	"trailing separators":   strings.ReplaceAll(clean, "\n", ",,\n"),
	"on the header alone":   strings.Replace(clean, "\n", ",\n", 1),
	"on the rows alone":     "seq,taxID_a_0,true\nr1,562,562,\nr2,,12345678,\nr3,9606,,\n",
	"European Excel":        "sep=;\nseq;TAXID_a_0;TRUE\nr1;562;562\nr2;#N/A;12345678\nr3;9606;\n;;\n",
	"titles and totals":     "paired,TRUE\nRun 7, \"draft\n\n" + strings.Replace(clean, "r1", ",-,-\n# note\n \nr1", 1) + "Total,10168,12346240\n",
	"R with a blank corner": "\"\",\"seq\",\"taxID_a_0\",\"true\"\n\"1\",\"r1\",562,562\n\"2\",\"r2\",NA,12345678\n\"3\",\"r3\",9606,NA\n",
	"R with no corner":      "seq\ttaxID_a_0\ttrue\n1\tr1\t562\t562\n2\tr2\t\t12345678\n3\tr3\t9606\t\n",
	"quotes":                "seq,taxID_a_0,true\n\"r,\"\"1\"\"\n,,\", \"562\" ,562\r\n5\" r2,\"\",\"12345678\"\r\nr3,9606,\n",
	"joined with cat":       strings.Replace(clean, "r3", "\ufeffseq,taxID_a_0,true\nr3", 1),
	"truth first":           "true,taxID_a,taxID_a_conf\n562,562,1\n12345678,0,1\n,9606,1\n",
}

func TestSavedFormsReadAlike(t *testing.T) {
	for name, text := range savedForms {
		got, err := scan(text, 1)
		if diff := cmp.Diff([]string{"562 562", "12345678 0", "0 9606"}, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestRefusalsNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"r1,562,562\n":                            "line 1: no header",
		"sample,paired\na,TRUE\nb,FALSE\n":        "line 1: no header",
		"<html><body>Not found</body></html>\n":   "line 1: no header",
		"taxID_a true\n1 1\n":                     "line 1: the header is one column",
		"\ntrue,taxID_a,TRUE\n1,1,1\n":            `line 2: two columns are headed "TRUE"`,
		"true,taxID_a_0,taxID_a_0\n1,1,1\n":       "line 1: two columns are headed",
		"taxID_a,true\n1,562,\n2,562,\n":          "line 1: rows have one field more",
		clean + "r4,562":                          "line 5: expected 3 fields but found 2",
		"seq,taxID_a,true\nr,1,1,1\nr,1,1\nr,1,1": "line 2: expected 3 fields but found 4",
		clean + "\"r\n4\",1,1\n\"r5,1,1\n":        "line 7: a quote is never closed",
		clean + "\"r\"4,1,1\n":                    "line 5: text follows a closing quote",
		clean + "seq,true,taxID_a_0\n":            "line 5: a second header",
		clean + "r4,\"9,606\",1\n":                `line 5: "9,606" looks like a taxid with thousands separators`,
		clean + "r4,9.606,1\n":                    `line 5: "9.606" looks like`,
	} {
		if _, err := scan(text, 2); fault.ReasonOf(err) != fault.MalformedFile || !strings.Contains(err.Error(), "t.csv "+want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, text := range map[string]string{
		"header":    "true,taxID_a" + strings.Repeat(",x", MaxColumns) + "\n",
		"title":     strings.Repeat("x", 1<<20) + "\n" + clean,
		"row":       clean + strings.Repeat("1,", MaxColumns) + "\n",
		"annotator": "true,taxID_" + strings.Repeat("a", MaxNameBytes+1) + "\n1,1\n",
	} {
		if _, err := scan(text, 1); fault.ReasonOf(err) != fault.LimitExceeded {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestNameColumns(t *testing.T) {
	headings := "taxID_kraken2_0 taxID_kraken2_1 TAXID_my_tool_2 taxID_kaiju taxid_samovar taxID_Consensus_3 taxID_7 taxid_SAMOVAR_confidence taxID_x_conf taxID_ N_kaiju tax_id TAX_ID_a_4 tax_b feat_c"
	want := []string{"kraken2_0", "kraken2_1", "my_tool", "kaiju", "samovar", "Consensus", "7", "a", "b"}
	if diff := cmp.Diff(want, annotatorsOf(&Table{Columns: nameColumns(strings.Fields(headings))})); diff != "" {
		t.Error(diff)
	}
}

// Blocks are cut anywhere in such a table, also between the lines of one field.
func TestQuotedLineEndsAcrossBlocks(t *testing.T) {
	var text strings.Builder
	out := csv.NewWriter(&text)
	_ = out.Write([]string{"seq", "taxID_a", "true"})
	var want []string
	for i := range 60_000 {
		_ = out.Write([]string{[]string{"plain", "a\n1,2\n\"b\",\n"}[i%2], fmt.Sprint(i % 97), fmt.Sprint(i * 1000)})
		want = append(want, fmt.Sprint(i*1000, " ", i%97))
	}
	out.Flush()
	got, err := scan(text.String(), 3)
	slices.Sort(got)
	slices.Sort(want)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d reads and %v, want the %d written", len(got), err, len(want))
	}
	if _, err := scan(text.String()+"short\n", 3); err == nil || !strings.Contains(err.Error(), "line 150002:") {
		t.Errorf("got %v, want an error at the last line", err)
	}
}

// The fuzzer's tables are small. These have many runs of plain lines, broken by every
// kind of line that is not, and some lines that 16 bits cannot span.
func TestFastPathEqualsGeneralOnLargeTables(t *testing.T) {
	cells := []string{"", "0", "562", "1234567", "12345678", "Escherichia coli", " 9606 ", `"7"`, strings.Repeat("x", 900)}
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 0))
		unread := []int{0, 1, 3, 9000}[seed%4]
		text := []byte(strings.Repeat("x,", unread) + "taxID_a,true,taxID_b,\n")
		for row := range 3000 / (1 + unread/100) {
			line := strings.Repeat("read/1|taxid:562"[:rng.IntN(17)]+",", unread)
			for range 3 {
				line += cells[rng.IntN(4+rng.IntN(30)/29*5)] + ","
			}
			switch odd := rng.IntN(100); {
			case row == 0 || odd > 4:
			case odd == 4 && unread > 0:
				line = strings.Repeat("r", 70_000) + line
			default:
				line = []string{line[:len(line)-1], line + ",,", "", "\u00a0, ,,", "TOTAL" + line}[odd]
			}
			text = append(text, line+[]string{"\n", "\r\n"}[rng.IntN(2)]...)
		}
		got, err := scan(string(text), 1)
		want, wantErr := scanPlainly(string(text))
		if err != nil || wantErr != nil || len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("seed %d: got %d reads and %v, want %d and %v", seed, len(got), err, len(want), wantErr)
		}
	}
}

func FuzzFastPathEqualsGeneral(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := scan(text, 1)
		want, wantErr := scanPlainly(text)
		if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
			t.Errorf("got %q, %v, want %q, %v", got, err, want, wantErr)
		}
		if err != nil && fault.ReasonOf(err) == fault.Internal {
			t.Errorf("%v is no fault of the input", err)
		}
	})
}

func FuzzSplitAgreesWithEncodingCSV(f *testing.F) {
	f.Add("a,\"b,\"\"c\"\"\nd\",\ne,f")
	f.Fuzz(func(t *testing.T, text string) {
		const sep = separator(',')
		data := []byte(text + "\n")
		var got [][]string
		p := 0
		for p < len(data) {
			fields, length, err := sep.split(data[p:], nil)
			if err != nil {
				break
			}
			if p += length; sep.wholeRows(data[:p]) != p || sep.wholeRows(data[:p-1]) != p-length {
				t.Fatalf("split ends a row at %d, and wholeRows does not", p)
			}
			var row []string
			for _, field := range fields {
				row = append(row, string(field))
			}
			if length > 1 { // encoding/csv skips empty lines
				got = append(got, row)
			}
		}
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		if want, err := reader.ReadAll(); err == nil && !strings.Contains(text, "\r") && len(text) < MaxColumns {
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	var rows strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&rows, "GCF_024635869.1_genomic.fna|taxid:3861|-NZ_CP428746.1_%d,%d,%d,151,%d\n", i, i*i%5003, i*i%7*1000, i/200)
	}
	for name, text := range map[string]string{"plain": rows.String(), "general": strings.ReplaceAll(rows.String(), ",151,", `,"151",`)} {
		b.Run(name, func(b *testing.B) {
			text := "seq,taxID_a,taxID_b,length,true\n" + text
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				t, err := open(text)
				if err == nil {
					_, err = scanCodes(t, 1, func(int, []Code) error { return nil })
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
