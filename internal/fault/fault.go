// Package fault is the vocabulary of failures that callers may see.
//
// An [Error] has a stable reason to branch on and a sentence that is safe to
// show: it names inputs as the caller named them and holds no host path. Any
// other error is internal, and its text belongs in the log alone.
package fault

import "fmt"

// Error is a failure that a caller may see. Its exported fields survive the
// trip from a worker process.
type Error struct {
	Reason  Reason
	Message string
	cause   error
}

// New returns an Error with a formatted sentence.
func New(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// At returns a MalformedFile error at a one-based line of the named input.
func At(name string, line int, format string, args ...any) *Error {
	return New(MalformedFile, "%s line %d: %s", name, line, fmt.Sprintf(format, args...))
}

// Because returns a copy of e that keeps cause for the log.
func (e *Error) Because(cause error) *Error {
	return &Error{Reason: e.Reason, Message: e.Message, cause: cause}
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause, which callers must not see.
func (e *Error) Unwrap() error { return e.cause }

// ReasonOf returns the reason of the fault that [From] finds in err, or Internal.
func ReasonOf(err error) Reason {
	if e, ok := From(err); ok {
		return e.Reason
	}
	return Internal
}
