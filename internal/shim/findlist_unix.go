//go:build unix

package shim

import (
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard"
)

// spoolFindsList lets both the guard's rehearsal and the real find read a list that comes
// through a pipe. It goes into a file without a name, which the command then gets as /dev/fd/N.
func spoolFindsList(c *cmdline.Command) {
	at := slices.Index(c.Argv, guard.ListOption) + 1
	if c.Program() != "find" || at == 0 || at == len(c.Argv) || guard.IsHarmless(*c) {
		return
	}
	if _, err := files.Regular(c.Argv[at]); err == nil && c.Argv[at] != "-" {
		return
	}
	spool, err := os.CreateTemp("", "agentsh-list")
	if err != nil {
		return
	}
	defer spool.Close()
	_ = os.Remove(spool.Name())
	// Unlike Go's own descriptors, a duplicate passes to the programs that this one starts.
	inherited, err := unix.Dup(int(spool.Fd()))
	if err != nil {
		return
	}
	list := os.Stdin
	if c.Argv[at] != "-" {
		if list, err = os.Open(c.Argv[at]); err != nil {
			return
		}
		defer list.Close()
	}
	_, _ = io.Copy(spool, list)
	_, _ = spool.Seek(0, io.SeekStart)
	c.Argv = slices.Clone(c.Argv)
	c.Argv[at] = fmt.Sprint("/dev/fd/", inherited)
}
