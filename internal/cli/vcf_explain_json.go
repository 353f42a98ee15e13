package cli

import (
	"bufio"
	"bytes"
	"io"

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
	// Costs are the indexes in points_lost of the parts that count this record.
	Costs []int `json:"costs"`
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
	var behind []func(*pb.Record) bool
	for _, l := range c.Result.GetLosses() {
		loss := lossJSON{Part: l.GetPart(), Points: l.GetPoints(), Records: l.GetRecords()}
		if l.GetCause() != "" {
			loss.Cause = &l.Cause
		}
		line.PointsLost, behind = append(line.PointsLost, loss), append(behind, callsets.Behind(c.Result, l))
	}

	w := bufio.NewWriterSize(out, 64<<10) // it keeps its first error for Flush
	var piece bytes.Buffer
	encoder := newEncoder(&piece)
	write := func(before string, value any, less string) error {
		piece.Reset()
		piece.WriteString(before)
		err := encoder.Encode(value)
		_, _ = w.Write(bytes.TrimSuffix(piece.Bytes(), []byte(less)))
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
		if err := write(separator, newErrorJSON(r, behind), "\n"); err != nil {
			return err
		}
		separator = ","
	}
	_, _ = w.WriteString("]}\n")
	return w.Flush()
}

func newErrorJSON(r *pb.Record, behind []func(*pb.Record) bool) errorJSON {
	side := func(s *pb.RecordSide) sideJSON { return sideJSON{s.GetGenotype(), s.GetDecision(), s.GetTarget()} }
	e := errorJSON{
		Contig: r.GetContig(), Position: r.GetPosition(), Ref: r.GetRef(),
		Alts: append([]string{}, r.GetAlts()...), Filters: append([]string{}, r.GetFilters()...),
		Class: r.GetVariantClass(), Kind: callsets.Kind(r), Truth: side(r.GetTruth()), Query: side(r.GetQuery()), Costs: []int{},
	}
	for i, counts := range behind {
		if counts(r) {
			e.Costs = append(e.Costs, i)
		}
	}
	return e
}
