// Package input is an opened input of a request, as the server hands it to a
// worker.
package input

import "os"

// File is an open regular file. Several jobs may share it, so read it with
// ReadAt or map it; never move its offset.
type File struct {
	// Name is what the caller calls the file, and so what messages call it.
	Name string
	// ID is equal for two files only if their content is, which lets a worker
	// reuse what it prepared. It may be a digest, so it is never shown or logged.
	ID string
	// Handle is open for reading.
	Handle *os.File
}
