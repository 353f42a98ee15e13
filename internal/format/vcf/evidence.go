package vcf

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Evidence is a record as its caller wrote it, with what the caller saw there.
type Evidence struct {
	Record Record
	// These are NaN where they are absent. DP is the sample's, or else that of INFO.
	Qual, DP, GQ float64
	// AD is nil where it is absent, and holds Missing for a ".".
	AD []int32
}

// evidenceText is an Evidence whose numbers are still text, since few are ever asked for.
type evidenceText struct {
	record Record
	// fields are QUAL, DP, GQ and AD, with tabs between.
	fields string
}

// EvidenceList has an entry for each kept record, in the file's order.
type EvidenceList struct {
	// batches are never empty.
	batches [][]evidenceText
}

func (list *EvidenceList) add(batch []evidenceText) {
	if len(batch) > 0 {
		list.batches = append(list.batches, batch)
	}
}

// At returns the evidence on a line, or nil.
func (list *EvidenceList) At(line int32) *Evidence {
	after := sort.Search(len(list.batches), func(i int) bool { return list.batches[i][0].record.Line > line })
	if after == 0 {
		return nil
	}
	batch := list.batches[after-1]
	i, found := slices.BinarySearchFunc(batch, line, func(e evidenceText, line int32) int { return cmp.Compare(e.record.Line, line) })
	if !found {
		return nil
	}
	return batch[i].parse()
}

func (t evidenceText) parse() *Evidence {
	fields := strings.Split(t.fields, "\t")
	e := &Evidence{Record: t.record}
	for i, number := range []*float64{&e.Qual, &e.DP, &e.GQ} {
		var err error
		if *number, err = strconv.ParseFloat(strings.TrimSpace(fields[i]), 64); err != nil {
			*number = math.NaN()
		}
	}
	if ad := fields[3]; ad != "" && ad != "." {
		for entry := range strings.SplitSeq(ad, ",") {
			depth, err := strconv.ParseInt(entry, 10, 32)
			if err != nil {
				depth = Missing
			}
			e.AD = append(e.AD, int32(depth))
		}
	}
	return e
}

func (p *parser) keepEvidence(r *Record, c *columns) {
	var dp, gq, ad []byte
	for keys, values := c.format(); keys != nil; {
		var key, value []byte
		key, keys = cut(keys, ':')
		value, values = cut(values, ':')
		switch string(key) {
		case "DP":
			dp = value
		case "GQ":
			gq = value
		case "AD":
			ad = value
		}
	}
	if len(dp) == 0 || string(dp) == "." {
		dp = c.find(Field{Info, "DP"})
	}
	fields := append(make([]byte, 0, 64), c.qual...)
	for _, field := range [][]byte{dp, gq, ad} {
		fields = append(append(fields, '\t'), field...)
	}
	p.batch.evidence = append(p.batch.evidence, evidenceText{*r, p.copyText(fields)})
}
