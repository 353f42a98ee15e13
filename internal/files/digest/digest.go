// Package digest computes the names by which clients and the store know a file.
//
// A digest is the SHA-256 of the whole file. A sketch covers only its start and
// its size: too little to identify it, but enough to show, without reading a
// large file, that the store has nothing like it.
package digest

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"strings"
)

const (
	sketchedBytes = 64 << 10
	// cancellableBytes is how much is hashed between looks at the context.
	cancellableBytes = 16 << 20
)

// Valid reports whether s has the form of a digest or a sketch.
func Valid(s string) bool {
	return len(s) == 2*sha256.Size && strings.Trim(s, "0123456789abcdef") == ""
}

// OfBytes returns the digest of content.
func OfBytes(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Of returns the digest of file, leaving its offset alone.
func Of(ctx context.Context, file io.ReaderAt) (string, error) {
	hash := sha256.New()
	for offset := int64(0); ctx.Err() == nil; offset += cancellableBytes {
		n, err := io.Copy(hash, io.NewSectionReader(file, offset, cancellableBytes))
		if err != nil {
			return "", err
		}
		if n < cancellableBytes {
			return hex.EncodeToString(hash.Sum(nil)), nil
		}
	}
	return "", ctx.Err()
}

// Sketch returns the sketch of file, leaving its offset alone.
func Sketch(file *os.File) (string, error) {
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(file, 0, sketchedBytes)); err != nil {
		return "", err
	}
	hash.Write(binary.BigEndian.AppendUint64(nil, uint64(info.Size())))
	return hex.EncodeToString(hash.Sum(nil)), nil
}
