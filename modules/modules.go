// Package modules holds the built-in agents, one JSON file each.
//
// Parsing them all would double the time that agentsh takes, so `go generate`
// compiles them into compiled.go. That file is only a cache: if the JSON files
// have changed since, they are parsed instead.
package modules

import (
	"embed"
	"sync"

	"github.com/agentsh/agentsh/internal/detect/rules"
)

//go:generate go run ./compile

//go:embed *.json
var sources embed.FS

//go:embed plugins/*.js
var plugins embed.FS

// Plugin returns the source of one that a module's hooks name.
func Plugin(name string) ([]byte, error) { return plugins.ReadFile("plugins/" + name) }

// current is set by scripts/build.sh if it found compiled.go up to date, which
// spares every start the comparison.
var current string

var (
	once     sync.Once
	builtin  []rules.Module
	checksum uint64
)

// Builtin returns the built-in modules in their order, which callers must not
// change, and a checksum of their files.
func Builtin() ([]rules.Module, uint64) {
	once.Do(func() {
		builtin, checksum = compiled, compiledChecksum
		if current == "" {
			checksum = rules.Checksum(sources)
		}
		if checksum != compiledChecksum {
			// The tests refuse a bad built-in file. Should one be built all
			// the same, the last good set serves, so that shells still start.
			if parsed, err := rules.ParseFolder(sources); err == nil {
				builtin = parsed
			}
		}
	})
	return builtin, checksum
}
