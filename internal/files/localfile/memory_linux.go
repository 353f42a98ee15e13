package localfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// inMemory reports whether the file is on tmpfs or hugetlbfs, the only file systems
// that know of seals.
func inMemory(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_GET_SEALS, 0)
	return err == nil
}
