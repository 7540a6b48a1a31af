package scratch

import (
	"flag"
	"testing"
)

// NeverCache keeps `go test` from reusing this package's result. Call it before the flags are parsed.
//
// It is for tests that build a binary. Go logs only the files that the test process itself opens, and so would
// report "ok (cached)" after any change to that binary's sources. Without that log it caches nothing.
func NeverCache() {
	testing.Init()
	flag.Lookup("test.testlogfile").Value = ignoredFlag{}
}

type ignoredFlag struct{}

func (ignoredFlag) String() string   { return "" }
func (ignoredFlag) Set(string) error { return nil }
