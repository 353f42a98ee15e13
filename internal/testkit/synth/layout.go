package synth

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Caller names whose records a query's are as wide as, so that parsing costs what
// it does on real files.
type Caller string

// The callers. GVCF is GATK with <NON_REF> and reference blocks, and Bare has only GT.
const (
	GATK        Caller = "gatk"
	GVCF        Caller = "gvcf"
	FreeBayes   Caller = "freebayes"
	DeepVariant Caller = "deepvariant"
	Bare        Caller = "bare"
)

const (
	lowQuality = "LowQual"
	refCall    = "RefCall"
)

// filters are those that every header declares.
var filters = []string{lowQuality, refCall, "SB", "depth"}

// field is an INFO or FORMAT key, filled with random numbers.
type field struct {
	key, number, kind string
	// limit bounds the values.
	limit int
}

func fields(number, kind string, limit int, keys string) (list []field) {
	for key := range strings.FieldsSeq(keys) {
		list = append(list, field{key, number, kind, limit})
	}
	return list
}

// layout is how one kind of VCF is written.
type layout struct {
	sample, pass string
	info, format []field
	// truth marks planted calls, and blocks fills the gaps between calls.
	truth, blocks bool
	// phaseKeys adds GATK's PGT and PID to phased calls.
	phaseKeys bool
}

var (
	truthLayout = &layout{sample: "TRUTH", pass: "PASS", truth: true}

	gatkInfo   = append(fields("1", "Integer", 60, "DP"), fields("1", "Float", 9, "BaseQRankSum ExcessHet FS MQ MQRankSum QD ReadPosRankSum SOR")...)
	gatkFormat = []field{{"AD", "R", "Integer", 31}, {"DP", "1", "Integer", 60}, {"GQ", "1", "Integer", 100}, {"PL", "G", "Integer", 1000}}

	layouts = map[Caller]*layout{
		Bare:        {sample: "SAMPLE", pass: "PASS"},
		GATK:        {sample: "SAMPLE", pass: "PASS", info: gatkInfo, format: gatkFormat, phaseKeys: true},
		GVCF:        {sample: "SAMPLE", pass: ".", info: gatkInfo, format: gatkFormat, phaseKeys: true, blocks: true},
		DeepVariant: {sample: "SAMPLE", pass: "PASS", format: append(fields("A", "Float", 1, "VAF"), gatkFormat...)},
		FreeBayes: {
			sample: "SAMPLE", pass: ".",
			info: slices.Concat(
				fields("A", "Float", 40, "AB ABP AF DPRA EPP MEANALT MQM PAIRED PAO PQA RPL RPP RPR SAP"),
				fields("A", "Integer", 500, "AC AO LEN QA RUN SAF SAR"),
				fields("1", "Float", 60, "DPB EPPR MQMR ODDS PAIREDR PQR PRO RPPR SRP"),
				fields("1", "Integer", 60, "AN DP GTI NS NUMALT QR RO SRF SRR")),
			format: slices.Concat(
				fields("R", "Integer", 31, "AD"), fields("1", "Integer", 500, "DP RO QR"),
				fields("A", "Integer", 500, "AO QA"), fields("G", "Float", 99, "GL")),
		},
	}
)

func contigLines(names []string, length int) string {
	var b strings.Builder
	for _, name := range names {
		fmt.Fprintf(&b, "##contig=<ID=%s,length=%d>\n", name, length)
	}
	return b.String()
}

func (l *layout) header(contigs string) []byte {
	b := []byte("##fileformat=VCFv4.2\n" + contigs)
	for _, name := range filters {
		b = fmt.Appendf(b, "##FILTER=<ID=%s,Description=%q>\n", name, name)
	}
	declare := func(column string, list ...field) {
		for _, f := range list {
			b = fmt.Appendf(b, "##%s=<ID=%s,Number=%s,Type=%s,Description=%q>\n", column, f.key, f.number, f.kind, f.key)
		}
	}
	declare("INFO", field{"END", "1", "Integer", 0}, field{"SYNTHETIC", "0", "Flag", 0})
	declare("INFO", l.info...)
	declare("FORMAT", fields("1", "String", 0, "GT FT PGT PID")...)
	declare("FORMAT", l.format...)
	return fmt.Appendf(b, "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t%s\n", l.sample)
}

// appendRecord appends a call's line.
func (l *layout) appendRecord(b []byte, g *generator, c call) []byte {
	b = strconv.AppendInt(append(append(b, g.name...), '\t'), int64(c.pos+1), 10)
	b = append(append(append(b, "\t.\t"...), c.ref...), '\t')
	b = append(append(b, cmp.Or(strings.Join(c.alts, ","), ".")...), '\t')
	switch {
	case l.truth:
		b = append(b, "50"...)
	case g.Hostility > 0: // hap.py spends most of its time on ROC curves, which have a row for each QUAL.
		b = append(b, pick(g, "7.5", "7.9", "30", "30", "30", "102", "12345.678", "0", ".")...)
	default:
		b = field{number: "1", kind: "Float", limit: 2000}.appendValues(b, g, 0)
	}
	b = append(append(append(b, '\t'), cmp.Or(c.filter, l.pass)...), '\t')
	b = l.appendInfo(b, g, c)

	b = append(b, "\tGT"...)
	for _, f := range l.format {
		b = append(append(b, ':'), f.key...)
	}
	phaseKeys := l.phaseKeys && c.phased
	if phaseKeys {
		b = append(b, ":PGT:PID"...)
	}
	if c.sampleFilter != "" {
		b = append(b, ":FT"...)
	}
	b = c.appendGT(append(b, '\t'))
	for _, f := range l.format {
		b = f.appendValues(append(b, ':'), g, len(c.alts))
	}
	if phaseKeys {
		b = fmt.Appendf(c.appendGT(append(b, ':')), ":%d_%.9s_A", c.pos+1, c.ref)
	}
	if c.sampleFilter != "" {
		b = append(append(b, ':'), c.sampleFilter...)
	}
	return append(b, '\n')
}

func (l *layout) appendInfo(b []byte, g *generator, c call) []byte {
	start := len(b)
	if c.infoEnd > 0 {
		b = fmt.Appendf(b, "END=%d;", c.infoEnd)
	}
	if l.truth && c.planted {
		b = append(b, "SYNTHETIC;"...)
	}
	for _, f := range l.info {
		b = append(f.appendValues(append(append(b, f.key...), '='), g, len(c.alts)), ';')
	}
	if len(b) == start {
		return append(b, '.')
	}
	return b[:len(b)-1]
}

// appendGT sorts an unphased pair, as callers do.
func (c call) appendGT(b []byte) []byte {
	gt, separator := c.gt, byte('/')
	if c.phased {
		separator = '|'
	} else if len(gt) == 2 && gt[0] > gt[1] && !c.verbatim {
		gt = []int{gt[1], gt[0]}
	}
	for _, allele := range gt {
		if allele == missing {
			b = append(b, '.', separator)
		} else {
			b = append(strconv.AppendInt(b, int64(allele), 10), separator)
		}
	}
	return b[:len(b)-1]
}

func (f field) appendValues(b []byte, g *generator, alts int) []byte {
	count := 1
	switch f.number {
	case "A":
		count = max(alts, 1)
	case "R":
		count = min(alts+1, 6) // hap.py writes a longer AD past its buffer, if few ALTs are readable.
	case "G":
		count = (alts + 1) * (alts + 2) / 2
	}
	for range count {
		b = strconv.AppendInt(b, int64(g.IntN(f.limit)), 10)
		if f.kind == "Float" {
			b = strconv.AppendInt(append(b, '.'), int64(g.between(100, 999)), 10)
		}
		b = append(b, ',')
	}
	return b[:len(b)-1]
}

// appendBlock appends the line of a gVCF's reference block.
func appendBlock(b []byte, g *generator, start, end int) []byte {
	depth := g.between(20, 45)
	return fmt.Appendf(b, "%s\t%d\t.\t%c\t<NON_REF>\t.\t.\tEND=%d\tGT:DP:GQ:PL\t0/0:%d:%d:0,%[6]d,%d\n",
		g.name, start+1, g.seq[start], end, depth, 2*depth, 30*depth)
}
