//go:build !unix

package localfile

import (
	"fmt"
	"os"
	"time"
)

// stat gives no change time here, so no file has an identity.
func stat(file *os.File) (stamp string, changed time.Time) {
	if info, err := file.Stat(); err == nil {
		stamp = fmt.Sprintf("%x-%x", info.Size(), info.ModTime().UnixNano())
	}
	return stamp, time.Time{}
}
