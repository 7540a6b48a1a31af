package shim

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	// Upkeep is handed over to the running binary, which here would run all the tests again.
	if len(os.Args) > 1 && os.Args[1] == "upkeep" {
		return
	}
	m.Run()
}
