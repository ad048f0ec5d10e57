// Package version says which roclab this is. It is internal to the application.
package version

import (
	"runtime/debug"
	"sync"
)

// released is set by the linker, for a wheel or an archive.
var released string

// String returns the version of a release, or else the module's as the Go tool recorded it.
// Either is a tag, or a date and a commit.
var String = sync.OnceValue(func() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
})
