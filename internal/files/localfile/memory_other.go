//go:build !linux

package localfile

import "os"

func inMemory(*os.File) bool { return false }
