package cli

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"

	"github.com/truthscore/truthscore/internal/report/callsets"
	pb "github.com/truthscore/truthscore/proto/truthscore/v1"
)

// explainedJSON is a line of `vcf --explain --json`, but for its last key, "errors".
type explainedJSON struct {
	resultJSON
	PointsLost []lossJSON `json:"points_lost"`
}

type lossJSON struct {
	Part    string  `json:"part"`
	Cause   *string `json:"cause"`
	Points  float64 `json:"points"`
	Records uint32  `json:"records"`
}

type errorJSON struct {
	Contig   string   `json:"contig"`
	Position uint32   `json:"position"`
	Ref      string   `json:"ref"`
	Alts     []string `json:"alts"`
	Filters  []string `json:"filters"`
	Class    string   `json:"class"`
	Kind     string   `json:"kind"`
	Truth    sideJSON `json:"truth"`
	Query    sideJSON `json:"query"`
	// Calls are the callset's own records that the query side was made from.
	Calls []callJSON `json:"calls"`
	// Costs are the indexes in points_lost of the parts that count this record.
	Costs []int `json:"costs,omitzero"`
}

// callJSON is a record as the caller wrote it. A value that it lacks is null.
type callJSON struct {
	Line     uint32     `json:"line"`
	Position uint32     `json:"position"`
	Ref      string     `json:"ref"`
	Alts     []string   `json:"alts"`
	Genotype string     `json:"genotype"`
	Qual     *float64   `json:"qual"`
	DP       *float64   `json:"dp"`
	GQ       *float64   `json:"gq"`
	AD       []*float64 `json:"ad"`
}

// differenceJSON is an error that only one of two callsets has.
type differenceJSON struct {
	OnlyIn string  `json:"only_in"`
	Cause  string  `json:"cause"`
	Points float64 `json:"points"`
	errorJSON
}

type sideJSON struct {
	Genotype string `json:"genotype"`
	Decision string `json:"decision"`
	Target   bool   `json:"target"`
}

// printExplainedJSON encodes the errors one at a time: an overcaller's line is tens of
// megabytes long.
func printExplainedJSON(out io.Writer, c callsets.Callset, records []*pb.Record) error {
	line := explainedJSON{resultJSON: newResultJSON(c)}
	if c.Scored() {
		line.PointsLost = []lossJSON{}
	}
	for _, l := range c.Result.GetLosses() {
		loss := lossJSON{Part: l.GetPart(), Points: l.GetPoints(), Records: l.GetRecords()}
		if l.GetCause() != "" {
			loss.Cause = &l.Cause
		}
		line.PointsLost = append(line.PointsLost, loss)
	}

	w := bufio.NewWriterSize(out, 64<<10) // It keeps its first error for Flush.
	var encoded bytes.Buffer
	encoder := newEncoder(&encoded)
	write := func(before string, value any, less string) error {
		encoded.Reset()
		encoded.WriteString(before)
		err := encoder.Encode(value)
		_, _ = w.Write(bytes.TrimSuffix(encoded.Bytes(), []byte(less)))
		return err
	}
	if err := write("", line, "}\n"); err != nil {
		return err
	}
	if !c.Compared() {
		_, _ = w.WriteString(`,"errors":null}` + "\n")
		return w.Flush()
	}
	_, _ = w.WriteString(`,"errors":[`)
	separator := ""
	for _, r := range records {
		e := newErrorJSON(r)
		e.Costs = costsOf(r, c.Result.GetLosses())
		if err := write(separator, e, "\n"); err != nil {
			return err
		}
		separator = ","
	}
	_, _ = w.WriteString("]}\n")
	return w.Flush()
}

func newErrorJSON(r *pb.Record) errorJSON {
	side := func(s *pb.RecordSide) sideJSON { return sideJSON{s.GetGenotype(), s.GetDecision(), s.GetTarget()} }
	e := errorJSON{
		Contig: r.GetContig(), Position: r.GetPosition(), Ref: r.GetRef(),
		Alts: append([]string{}, r.GetAlts()...), Filters: append([]string{}, r.GetFilters()...),
		Class: r.GetVariantClass(), Kind: callsets.Kind(r), Truth: side(r.GetTruth()), Query: side(r.GetQuery()), Calls: []callJSON{},
	}
	for _, c := range r.GetCalls() {
		call := callJSON{
			Line: c.GetLine(), Position: c.GetPosition(), Ref: c.GetRef(), Alts: c.GetAlts(), Genotype: c.GetGenotype(),
			Qual: numberIn(c.GetQual()), DP: numberIn(c.GetDp()), GQ: numberIn(c.GetGq()),
		}
		for depth := range strings.FieldsFuncSeq(c.GetAd(), func(r rune) bool { return r == ',' }) {
			call.AD = append(call.AD, numberIn(depth))
		}
		e.Calls = append(e.Calls, call)
	}
	return e
}

func numberIn(text string) *float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil
	}
	return finite(number)
}

func costsOf(r *pb.Record, losses []*pb.Loss) []int {
	costs := []int{}
	for i, loss := range losses {
		if callsets.IsBehind(r, loss) {
			costs = append(costs, i)
		}
	}
	return costs
}

// printDifferencesJSON prints the line that follows those of the two queries.
func printDifferencesJSON(out io.Writer, queries []string, differences []*pb.Difference) error {
	list := []differenceJSON{}
	for _, d := range differences {
		list = append(list, differenceJSON{queries[min(d.GetQueryIndex(), 1)], d.GetCause(), d.GetPoints(), newErrorJSON(d.GetRecord())})
	}
	return newEncoder(out).Encode(map[string]any{"side_by_side": list})
}
