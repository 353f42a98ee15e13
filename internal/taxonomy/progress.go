package taxonomy

import (
	"io"
	"sync/atomic"
)

// progressStep is how many bytes are read between reports.
const progressStep = 32 << 20

// Progress tells how much of the inputs has been read, as stored.
type Progress struct{ Done, Total int64 }

// meter makes the plan's sources report what is read from them, and returns the
// function that reports the end.
func (p *plan) meter(report func(Progress)) (end func()) {
	m := &meter{report: report}
	for _, source := range p.scored() {
		m.total += source.Size
		source.Content = metered{source.Content, m}
	}
	return func() { report(Progress{min(m.done.Load(), m.total), m.total}) }
}

type meter struct {
	done   atomic.Int64
	total  int64
	report func(Progress)
}

type metered struct {
	io.ReaderAt
	*meter
}

func (m metered) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.ReaderAt.ReadAt(p, offset)
	done := m.done.Add(int64(n))
	if done/progressStep > (done-int64(n))/progressStep {
		m.report(Progress{min(done, m.total), m.total}) // Some parts are read twice.
	}
	return n, err
}
