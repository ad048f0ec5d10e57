// Package version says which roclab this is. It is internal to the application.
package version

import (
	"runtime/debug"
	"sync"
)

// String returns the module's version as the Go tool recorded it: a tag, or a
// date and a commit.
var String = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
})
