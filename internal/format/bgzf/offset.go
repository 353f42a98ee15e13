package bgzf

import hts "github.com/biogo/hts/bgzf"

// Offset is a virtual offset: a block's place in the file, shifted left by 16
// bits, plus a place in its content.
type Offset uint64

// OffsetOf converts from the form that biogo/hts uses.
func OffsetOf(o hts.Offset) Offset { return Offset(o.Block).After(int(o.File)) }

// HTS converts to the form that biogo/hts uses.
func (o Offset) HTS() hts.Offset { return hts.Offset{File: o.Block(), Block: uint16(o.InBlock())} }

// After returns o as it would be with n more bytes of blocks before it.
func (o Offset) After(n int) Offset { return o + Offset(n)<<16 }

// Block returns where in the file the block starts.
func (o Offset) Block() int64 { return int64(o >> 16) }

// InBlock returns the place in the block's content.
func (o Offset) InBlock() int { return int(o & 0xffff) }

// Chunk is the content of a file from one offset up to another.
type Chunk struct{ From, To Offset }
