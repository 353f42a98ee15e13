package parity

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/truthscore/truthscore/internal/testkit/corpus"
)

// difference is one way in which two answers disagree. Only one between records has a contig.
type difference struct {
	contig string
	pos    int
	text   string
}

// differences compares two answers as text, so that it shares no code with what it checks.
func differences(t *testing.T, happy, native answer) (found []difference) {
	switch {
	case happy.refusal != "" && native.refusal != "":
		return nil
	case happy.refusal != "":
		return []difference{{text: "only hap.py " + happy.refusal}}
	case native.refusal != "":
		return []difference{{text: "only truthscore " + native.refusal}}
	}
	names := slices.Sorted(maps.Keys(happy.files))
	if ours := slices.Sorted(maps.Keys(native.files)); !slices.Equal(names, ours) {
		return []difference{{text: fmt.Sprint("hap.py wrote ", names, " and truthscore ", ours)}}
	}
	lines := func(a answer, name string) []string {
		content := must(io.ReadAll(corpus.Text(t, name, a.files[name]).Reader()))
		return strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	}
	found = recordDifferences(records(lines(happy, annotatedVCF)), records(lines(native, annotatedVCF)))
	if len(found) > 0 {
		return found
	}
	for _, name := range names {
		if name != annotatedVCF {
			found = append(found, cellDifferences(name, lines(happy, name), lines(native, name))...)
		}
	}
	return found
}

type place struct {
	contig string
	pos    int
}

// records returns the lines at each place in their order, reduced to what is compared.
func records(lines []string) map[place][]string {
	byPlace := map[place][]string{}
	for _, line := range lines {
		if line[0] == '#' {
			continue
		}
		columns := strings.Split(line, "\t")
		words := []string{columns[0], columns[1], columns[3], columns[4], columns[6]}
		for _, key := range []string{"BS=", "Regions="} {
			for entry := range strings.SplitSeq(columns[7], ";") {
				if strings.HasPrefix(entry, key) {
					first, _, _ := strings.Cut(entry, ",")
					words = append(words, map[string]string{"BS=": first, "Regions=": entry}[key])
				}
			}
		}
		words = append(words, sample(columns[8], columns[9]), sample(columns[8], columns[10]))
		at := place{columns[0], must(strconv.Atoi(columns[1]))}
		byPlace[at] = append(byPlace[at], strings.Join(words, " "))
	}
	return byPlace
}

// sample spells a sample's fields in one order, with "." for any that it lacks.
func sample(format, column string) string {
	keys, values := strings.Split(format, ":"), strings.Split(column, ":")
	var fields []string
	for _, key := range []string{"GT", "BD", "BK", "BVT", "BLT", "BI", "QQ"} {
		value := "."
		if i := slices.Index(keys, key); i >= 0 && i < len(values) && values[i] != "nan" {
			value = values[i]
		}
		if number, err := strconv.ParseFloat(value, 64); key == "QQ" && err == nil {
			value = fmt.Sprint(number)
		}
		fields = append(fields, value)
	}
	return strings.Join(fields, ":")
}

func recordDifferences(happy, native map[place][]string) (found []difference) {
	places := maps.Clone(happy)
	maps.Copy(places, native)
	for at := range places {
		if !slices.Equal(happy[at], native[at]) {
			text := "hap.py     " + strings.Join(happy[at], "\n           ") + "\ntruthscore " + strings.Join(native[at], "\n           ")
			found = append(found, difference{at.contig, at.pos - 1, text})
		}
	}
	slices.SortFunc(found, func(a, b difference) int { return cmp.Or(cmp.Compare(a.contig, b.contig), a.pos-b.pos) })
	return found
}

// cellDifferences returns the first cell or row in which two tables differ.
func cellDifferences(name string, happy, native []string) []difference {
	const keyColumns = 7
	header := strings.Split(happy[0], ",")
	for i := range min(len(happy), len(native)) {
		want, got := strings.Split(happy[i], ","), strings.Split(native[i], ",")
		if len(want) != len(got) {
			return []difference{{text: fmt.Sprintf("%s line %d: hap.py has %d columns and truthscore %d", name, i+1, len(want), len(got))}}
		}
		for k, column := range header {
			if !sameCell(column, want[k], got[k]) {
				return []difference{{text: fmt.Sprintf("%s line %d %v, %s: hap.py has %q and truthscore %q", name, i+1, want[:keyColumns], column, want[k], got[k])}}
			}
		}
	}
	if len(happy) != len(native) {
		return []difference{{text: fmt.Sprintf("%s: hap.py has %d lines and truthscore %d", name, len(happy), len(native))}}
	}
	return nil
}

// sameCell wants the same text, except that two libraries' Beta quantiles differ in the last digits.
func sameCell(column, want, got string) bool {
	if want == got || !strings.HasSuffix(column, ".Lower") && !strings.HasSuffix(column, ".Upper") {
		return want == got
	}
	a, errA := strconv.ParseFloat(want, 64)
	b, errB := strconv.ParseFloat(got, 64)
	return errA == nil && errB == nil && math.Abs(a-b) < 1e-9
}

func describe(found []difference) string {
	const shown = 20
	lines := []string{fmt.Sprintf("%d differences", len(found))}
	for _, d := range found[:min(len(found), shown)] {
		lines = append(lines, fmt.Sprintf("%.2000s", d.text))
	}
	return strings.Join(lines, "\n")
}

func TestEveryKindOfDifferenceIsFound(t *testing.T) {
	const (
		first  = "c\t5\t.\tA\tC\t.\t.\tBS=5;Regions=CONF\tGT:BD:QQ\t0/1:TP:30\t0/1:TP:30\n"
		second = "c\t5\t.\tA\tG\t.\t.\tBS=5\tGT:BD:QQ\t0/1:FN:.\t./.:.:0\n"
		table  = "a,b,c,d,e,f,g,METRIC.Recall,METRIC.Recall.Lower\n*,*,*,*,*,*,*,0.5,0.25\n"
	)
	of := func(vcf, csv string) answer {
		return answer{files: map[string][]byte{annotatedVCF: []byte(vcf), "out.summary.csv": []byte(csv)}}
	}
	want := of(first+second, table)
	for name, got := range map[string]answer{
		"line order": of(second+first, table),
		"lost line":  of(first, table),
		"QQ":         of(first+strings.Replace(second, ":0\n", ":.\n", 1), table),
		"regions":    of(strings.Replace(first, "CONF", "CONF,one", 1)+second, table),
		"cell":       of(first+second, strings.Replace(table, "0.5", "0.50", 1)),
		"bound":      of(first+second, strings.Replace(table, "0.25", "0.250001", 1)),
		"extra row":  of(first+second, table+"*,*,*,*,*,*,*,1,1\n"),
		"lost file":  {files: map[string][]byte{annotatedVCF: []byte(first + second)}},
		"refusal":    {refusal: "refuses"},
	} {
		if len(differences(t, want, got)) == 0 {
			t.Errorf("%s: no difference was found", name)
		}
	}
	if found := differences(t, want, of(first+second, strings.Replace(table, "0.25", "0.2500000000001", 1))); len(found) > 0 {
		t.Error(describe(found))
	}
}
