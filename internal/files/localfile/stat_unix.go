//go:build unix

package localfile

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// stat returns the file's stamp and its change time, which, unlike the modification
// time, no program can set.
func stat(file *os.File) (stamp string, changed time.Time) {
	var s unix.Stat_t
	if unix.Fstat(int(file.Fd()), &s) != nil {
		return "", time.Time{}
	}
	return fmt.Sprintf("%x-%x-%x-%x-%x", s.Dev, s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()), time.Unix(s.Ctim.Unix())
}
