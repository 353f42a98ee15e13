//go:build !linux

package sandbox

import (
	"os"
	"syscall"
	"time"
)

// Self returns a path that runs this program.
func Self() (string, error) { return os.Executable() }

// ChildAttributes prepares to start a child that is out of reach of the terminal.
func ChildAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// ExitWithParent ends the calling process soon after its parent has ended.
func ExitWithParent() {
	parent := os.Getppid()
	go func() {
		for os.Getppid() == parent {
			time.Sleep(time.Second)
		}
		os.Exit(1)
	}()
}
