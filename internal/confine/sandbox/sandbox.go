// Package sandbox confines child processes.
//
// A child of our own calls [Confine] on itself, which needs no privileges and no
// helper and so works in an ordinary container. That is possible on Linux, on
// amd64 and arm64.
//
// Other programs, which need files and processes of their own, are run by a
// [Launcher]: under bubblewrap or in a Docker container.
package sandbox

import "errors"

// ErrUnsupported means that this system cannot confine a process.
var ErrUnsupported = errors.New("confinement needs Linux on amd64 or arm64, with seccomp")
