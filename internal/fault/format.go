package fault

import (
	"errors"

	"github.com/truthscore/truthscore/internal/format"
)

var formatReasons = map[format.Kind]Reason{
	format.Malformed:       MalformedFile,
	format.TooLarge:        LimitExceeded,
	format.AmbiguousSample: AmbiguousSample,
}

// From returns what a caller may see of err, or false if err is internal. It is the
// one place where the error of a file format becomes a fault.
func From(err error) (*Error, bool) {
	if e, ok := errors.AsType[*Error](err); ok {
		return e, true
	}
	if e, ok := errors.AsType[*format.Error](err); ok {
		return &Error{Reason: formatReasons[e.Kind], Message: e.Message, cause: e.Cause}, true
	}
	return nil, false
}
