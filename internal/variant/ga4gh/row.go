package ga4gh

import "strconv"

// appendRow appends the line as a record of the annotated VCF.
func (l *Line) appendRow(b []byte, contig *Contig, regions []byte) []byte {
	b = append(append(b, contig.Name...), '\t')
	b = strconv.AppendInt(b, int64(l.Pos)+1, 10)
	b = append(append(b, "\t.\t"...), l.Ref...)
	b = append(append(b, '\t'), orDot(l.Alt)...)
	b = append(append(b, "\t.\t"...), orDot(l.Filter)...)
	b = l.appendInfo(append(b, '\t'), regions)
	keys := "\tGT:BD:BK:QQ:BI:BVT:BLT\t"
	if contig.ScoreLast {
		keys = "\tGT:BD:BK:BI:BVT:BLT:QQ\t"
	}
	b = l.Truth.appendTo(append(b, keys...), contig.ScoreLast)
	b = l.Query.appendTo(append(b, '\t'), contig.ScoreLast)
	return append(b, '\n')
}

func (l *Line) appendInfo(b, regions []byte) []byte {
	start := len(b)
	if l.Span != 0 {
		b = append(strconv.AppendInt(append(b, "END="...), int64(l.Span), 10), ';')
	}
	if l.Superlocus != 0 {
		b = append(strconv.AppendInt(append(b, "BS="...), int64(l.Superlocus), 10), ';')
	}
	if len(regions) > 0 {
		b = append(append(append(b, "Regions="...), regions...), ';')
	}
	if len(b) == start {
		return append(b, '.')
	}
	return b[:len(b)-1]
}

func (r Region) appendTo(b []byte) []byte {
	separator := ""
	for bit, name := range regionNames {
		if r&(1<<bit) != 0 {
			b, separator = append(append(b, separator...), name...), ","
		}
	}
	return b
}

func (s *Side) appendTo(b []byte, scoreLast bool) []byte {
	b = appendFields(append(b, s.GT.String()...), s.Decision.String(), s.Match.String())
	if !scoreLast {
		b = s.appendScore(b)
	}
	b = appendFields(b, s.Tags.String(), s.Type.String(), s.Zygosity.String())
	if scoreLast {
		b = s.appendScore(b)
	}
	return b
}

func (s *Side) appendScore(b []byte) []byte {
	if !s.HasQual {
		return append(b, ":."...)
	}
	return strconv.AppendFloat(append(b, ':'), float64(s.Qual), 'g', 6, 32)
}

func appendFields(b []byte, fields ...string) []byte {
	for _, field := range fields {
		b = append(append(b, ':'), field...)
	}
	return b
}
