// Package relay keeps a background job from holding up a harness that reads to the end of a
// command's output. The shell writes to named pipes instead, and a process of agentsh's, the
// relay, passes that on. If a job outlives the shell for long, the relay ends the harness's
// streams and writes the rest to a file. It ends with the last program that could write to it.
package relay

import (
	"fmt"
	"path/filepath"
	"time"
)

// Store names the folder, in the state folder, of the pipes and the files.
const Store = "jobs"

// Name is the path of one relay's pipes and file, but for their endings.
type Name string

// NameFor returns a new one in the store, for the shell with that pid.
func NameFor(store string, shell int) Name {
	return Name(filepath.Join(store, fmt.Sprintf("%s-%d", time.Now().Format("20060102-150405"), shell)))
}

// Pipes are where a shell is to send its streams. An empty one stays as it is.
type Pipes struct{ Stdout, Stderr string }
