package ga4gh

import "strconv"

// appendRow appends the line as a record of the annotated VCF.
func (l *Line) appendRow(b []byte, contig string, regions []byte) []byte {
	b = append(append(b, contig...), '\t')
	b = strconv.AppendInt(b, int64(l.Pos)+1, 10)
	b = append(append(b, "\t.\t"...), l.Ref...)
	b = append(append(b, '\t'), orDot(l.Alt)...)
	b = append(append(b, "\t.\t"...), orDot(l.Filter)...)
	b = l.appendInfo(append(b, '\t'), regions)
	b = l.Truth.appendTo(append(b, "\tGT:BD:BK:QQ:BI:BVT:BLT\t"...))
	b = l.Query.appendTo(append(b, '\t'))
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

func (s *Side) appendTo(b []byte) []byte {
	for _, field := range [...]string{s.GT.String(), s.Decision.String(), s.Match.String()} {
		b = append(append(b, field...), ':')
	}
	if s.HasQual {
		b = strconv.AppendFloat(b, float64(s.Qual), 'g', 6, 32)
	} else {
		b = append(b, '.')
	}
	for _, field := range [...]string{s.Tags.String(), s.Type.String(), s.Zygosity.String()} {
		b = append(append(b, ':'), field...)
	}
	return b
}
