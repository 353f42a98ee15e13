//go:build !linux || !(amd64 || arm64)

package sandbox

// Confine returns [ErrUnsupported].
func Confine(int64) error { return ErrUnsupported }
