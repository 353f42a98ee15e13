package cli

import "runtime/debug"

// release is set by the linker for release builds.
var release string

// version returns the product's version: the release, or else what the Go tool
// recorded of the module.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
