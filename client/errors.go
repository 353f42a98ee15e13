package client

import (
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// The reasons that the client itself acts on.
const (
	reasonFileChanged   = "FILE_CHANGED"
	reasonFileNotStored = "FILE_NOT_STORED"
	reasonLimitExceeded = "LIMIT_EXCEEDED"
	reasonStoreFull     = "STORE_FULL"
	reasonWorkerDied    = "WORKER_DIED"
)

// Reason returns the stable reason of a failed call, such as "MALFORMED_FILE",
// or "" if the error did not come from the service.
func Reason(err error) string { return detail[*errdetails.ErrorInfo](err).GetReason() }

func detail[T any](err error) (found T) {
	for _, d := range status.Convert(err).Details() {
		if found, ok := d.(T); ok {
			return found
		}
	}
	return found
}

// failure returns an error like those of the service.
func failure(code codes.Code, reason, message string) error {
	st, err := status.New(code, message).WithDetails(&errdetails.ErrorInfo{Domain: "truthscore", Reason: reason})
	if err != nil {
		return err
	}
	return st.Err()
}

// finalError marks an error after which a call must not be repeated.
type finalError struct{ error }
