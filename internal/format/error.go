// Package format holds the error that every file format below it returns.
//
// The formats know nothing of scoring or of the service: bytes go in, and values or
// an [Error] come out.
package format

import (
	"errors"
	"fmt"
)

// Kind says why a file was refused.
type Kind uint8

const (
	// Malformed is a file that does not follow its format.
	Malformed Kind = iota
	// TooLarge is a file that passes one of a reader's limits.
	TooLarge
	// AmbiguousSample is a file with several samples, of which none was chosen.
	AmbiguousSample
)

// Error is a problem in a file. Its text is fit for the file's owner to read.
type Error struct {
	Kind Kind
	// Message names the file, the line if there is one, and the problem.
	Message string
	// Cause is a library's own error, for the log, or nil.
	Cause error
}

// Errorf returns an Error whose message, which should name the file, is formatted.
func (k Kind) Errorf(message string, args ...any) *Error {
	return &Error{Kind: k, Message: fmt.Sprintf(message, args...)}
}

// At returns an Error at a one-based line of the named file.
func (k Kind) At(name string, line int, problem string, args ...any) *Error {
	return k.Errorf("%s line %d: %s", name, line, fmt.Sprintf(problem, args...))
}

// Locate places an error at a one-based line of the named file. An Error keeps its
// kind, and any other becomes Malformed, so its text must be fit to show.
func Locate(name string, line int, err error) *Error {
	kind := Malformed
	if e, ok := errors.AsType[*Error](err); ok {
		kind = e.Kind
	}
	return kind.At(name, line, "%s", err)
}

// Because returns a copy of e with the given cause.
func (e *Error) Because(cause error) *Error {
	return &Error{Kind: e.Kind, Message: e.Message, Cause: cause}
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }
