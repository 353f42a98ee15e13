package text

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// ErrLongLine is Scan's error when the line after those committed is longer than
// MaxLine. The caller knows its number, for [File.LongLine].
var ErrLongLine = errors.New("a line is too long")

// Scan parses a file on all cores. It cuts the text into runs of whole lines,
// has each parsed by one of the parsers that newParser makes, and gives the
// results to commit, one at a time and in the file's order.
//
// A run is valid only during the call that parses it. Each of its lines ends in
// "\n", unless it is the file's last and was saved without.
func Scan[T any](ctx context.Context, f *File, newParser func() func(lines []byte) T, commit func(T) error) error {
	pieces := f.pieces()
	order := &sequencer[T]{parse: newParser(), commit: commit, waiting: map[int]parsed[T]{}}
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), 1+int(f.size/(16<<10))) {
		group.Go(func() error {
			parse := newParser()
			var p piece
			for ctx.Err() == nil {
				err := pieces.next(&p)
				if errors.Is(err, io.EOF) {
					return nil
				}
				result := parsed[T]{err: err}
				if err == nil {
					result = parsePiece(p.text, parse)
				}
				if err := order.add(p.index, result); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return order.commitOpenLine()
}

// parsed is a piece whose whole lines are parsed. Its head and tail belong to
// lines that it shares with its neighbours.
type parsed[T any] struct {
	head, tail []byte
	endsLine   bool
	body       T
	err        error
}

func parsePiece[T any](text []byte, parse func([]byte) T) parsed[T] {
	first, last := bytes.IndexByte(text, '\n')+1, bytes.LastIndexByte(text, '\n')+1
	p := parsed[T]{head: bytes.Clone(text[:first]), tail: bytes.Clone(text[last:]), endsLine: first > 0}
	if p.endsLine {
		p.body = parse(text[first:last])
	}
	return p
}

// sequencer puts parsed pieces back in order and joins the lines between them.
// Errors take their turn too, so the first in the file is the one reported.
type sequencer[T any] struct {
	parse  func([]byte) T
	commit func(T) error

	mu       sync.Mutex
	waiting  map[int]parsed[T]
	turn     int
	openLine []byte
	err      error
}

func (s *sequencer[T]) add(index int, p parsed[T]) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[index] = p
	for s.err == nil {
		p, ok := s.waiting[s.turn]
		if !ok {
			break
		}
		delete(s.waiting, s.turn)
		s.turn++
		s.err = s.take(p)
	}
	return s.err
}

func (s *sequencer[T]) take(p parsed[T]) error {
	if p.err != nil {
		return p.err
	}
	if p.endsLine {
		s.openLine = append(s.openLine, p.head...)
		if err := s.commitOpenLine(); err != nil {
			return err
		}
		if err := s.commit(p.body); err != nil {
			return err
		}
	}
	if s.openLine = append(s.openLine, p.tail...); len(s.openLine) > MaxLine {
		return ErrLongLine
	}
	return nil
}

func (s *sequencer[T]) commitOpenLine() error {
	line := s.openLine
	s.openLine = line[:0]
	return s.commit(s.parse(line))
}
