package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/truthscore/truthscore/internal/format/blocks"
)

const (
	// maxPlainLines keeps a run of usual lines in the first-level cache.
	maxPlainLines = math.MaxUint8 + 1

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// plainLines is the fast path: a run of lines with no quote, coded a column at a time.
//
// The loops over short fields make no call, and their indexes are too narrow to leave
// their arrays. So they compile without spills or bounds checks, to a third of the
// instructions of a loop over a row. BenchmarkScan measures them.
type plainLines struct {
	sep separator
	// places tell where each field of a usual row goes in a read of width codes, and
	// coders what codes it.
	places []int
	coders []*Coder
	width  int

	// text starts at the first line, and may reach into the block's padding.
	text  *[blocks.Padding]byte
	count int
	// A line is text[start:end]. next is where its next field starts: end+1 after the
	// last, and further if the line has run out of fields.
	start, end, next [maxPlainLines]uint16
	column           [maxPlainLines]Code
}

// take gathers up to most lines that end before data[limit], and returns their
// length. It stops at one that may hold no read.
func (l *plainLines) take(data []byte, limit, most int) (taken int) {
	// A line that lacks fields overruns its end by up to a word for each.
	room := max(0, math.MaxUint16-wordBytes*(len(l.places)+1))
	l.text, data = (*[blocks.Padding]byte)(data[:blocks.Padding]), data[:min(limit, room)]
	i := 0
	for most = min(most, maxPlainLines); i < most; i++ {
		line := data[taken:]
		length := bytes.IndexByte(line, '\n')
		if length < 0 || l.sep.mayBeFiller(line) {
			break
		}
		end := taken + length
		if line[length-1] == '\r' {
			end--
		}
		next := taken
		// The read id is passed here, in the time that the next line's search must wait for this one's.
		if l.places[0] == skipped {
			n := bytes.IndexByte(line[:length], byte(l.sep))
			if n < 0 {
				break
			}
			next += n + 1
		}
		l.start[uint8(i)], l.end[uint8(i)], l.next[uint8(i)] = uint16(taken), uint16(end), uint16(next)
		taken += length + 1
	}
	l.count = i
	return taken
}

// code writes a read for each line. Those for which isCoded is false are void.
func (l *plainLines) code(reads []Code) {
	// For the time being a line ends in a separator, so that its last field is as the others.
	var lineEnds [maxPlainLines]byte
	text, sep, ends := l.text, byte(l.sep), l.end[:l.count]
	for i, end := range ends {
		lineEnds[uint8(i)], text[end] = text[end], sep
	}
	for column, place := range l.places {
		if place != skipped {
			l.codeColumn(l.coders[column], reads[place:])
		} else if column > 0 {
			l.skipColumn()
		}
	}
	for i, end := range ends {
		text[end] = lineEnds[uint8(i)]
	}
}

// isCoded reports whether a line had a good field for each column, and no more.
func (l *plainLines) isCoded(i int) bool { return l.next[i] == l.end[i]+1 }

func (l *plainLines) skipColumn() {
	// After one long field the rest are likely to be long too, as read ids are.
	for i := l.skipShortFields(); i < l.count; i++ {
		l.field(uint8(i))
	}
}

// skipShortFields returns the first line whose field is a word or longer.
func (l *plainLines) skipShortFields() (i int) {
	for text, seps, count := l.text, lowBits*uint64(l.sep), l.count; i < count; i++ {
		p := l.next[uint8(i)]
		found := findSeparators(wordAt(text, p), seps)
		if found == 0 {
			break
		}
		l.next[uint8(i)] = p + uint16(bits.TrailingZeros64(found)/8) + 1
	}
	return i
}

func (l *plainLines) codeColumn(coder *Coder, codes []Code) {
	for i := l.codeRecentFields(coder.recent, 0); i < l.count; i = l.codeRecentFields(coder.recent, i+1) {
		if field := l.field(uint8(i)); field != nil {
			var err error
			if l.column[i], err = coder.Code(field); err != nil {
				l.next[i] = l.end[i] + 2
			}
		}
	}
	width := l.width
	for i, code := range l.column[:l.count] {
		codes[i*width] = code
	}
}

// codeRecentFields returns the first line from the ith whose field is long or not recent.
func (l *plainLines) codeRecentFields(recent *recentCells, i int) int {
	for text, seps, count := l.text, lowBits*uint64(l.sep), l.count; i < count; i++ {
		p := l.next[uint8(i)]
		word := wordAt(text, p)
		found := findSeparators(word, seps)
		if found == 0 {
			break
		}
		key := shortKey(word, (found^(found-1))>>8)
		slot := recent.slot(key)
		if slot.key != key {
			break
		}
		l.column[uint8(i)], l.next[uint8(i)] = slot.code, p+uint16(bits.TrailingZeros64(found)/8)+1
	}
	return i
}

// field takes a line's next field, whatever its length, or gives nil if there is none.
func (l *plainLines) field(i uint8) []byte {
	next, end := int(l.next[i]), int(l.end[i])
	if next > end {
		l.next[i] = uint16(end + 2)
		return nil
	}
	end = next + bytes.IndexByte(l.text[next:end+1], byte(l.sep))
	l.next[i] = uint16(end + 1)
	return l.text[next:end]
}

func wordAt(text *[blocks.Padding]byte, p uint16) uint64 {
	return binary.LittleEndian.Uint64(text[int(p) : int(p)+wordBytes])
}

// findSeparators returns a mask whose lowest bit, if any, is in the word's first
// separator. seps has one in every byte.
func findSeparators(word, seps uint64) uint64 {
	others := word ^ seps
	return (others - lowBits) &^ others & highBits
}
