package localfile

import (
	"os"
	"time"
)

// settling exceeds the coarsest timestamps in use, FAT's two seconds.
const settling = 3 * time.Second

// Stamp returns what the file system records of the file: which one it is, its size
// and its times. If two stamps of a file differ, it was written in between. Equal
// stamps prove less; see [Identity].
func Stamp(file *os.File) string {
	stamp, _ := stat(file)
	return stamp
}

// Identity returns a string that changes whenever the file's content does, or ""
// where the timestamps cannot promise that: for a file that changed so shortly before
// now that a further write could leave them as they are, and for a file that lives in
// memory, where a write through a mapping never moves them.
//
// On a disk, only the first mapped write to a page since it was last saved moves the
// timestamps. To rule out such writes, sync the file before reading what is to be
// remembered under its identity.
func Identity(file *os.File, now time.Time) string {
	stamp, changed := stat(file)
	if changed.IsZero() || now.Sub(changed) < settling || inMemory(file) {
		return ""
	}
	return stamp
}
