//go:build unix && !linux

package restore

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

func askSystem(string) answer { return cannotTell }

// openFiles has the name of a program for each file that one writes.
type openFiles map[files.ID]string

func (open openFiles) writerOf(_ string, info fs.FileInfo) string { return open[files.IDOf(info)] }

// lastListing serves the several plans that one search for a version makes.
var lastListing struct {
	sync.Mutex
	open openFiles
	// goodUntil allows as much time again as the listing took.
	goodUntil time.Time
}

// listOpenFiles asks macOS's own lsof about this user's processes.
func listOpenFiles() openFiles {
	lastListing.Lock()
	defer lastListing.Unlock()
	started := time.Now()
	if started.Before(lastListing.goodUntil) {
		return lastListing.open
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	user := strconv.Itoa(os.Geteuid())
	out, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", "-b", "-n", "-P", "-w", "-u", user, "-F", "pcfaDi").Output()
	lastListing.open = parseLsof(string(out))
	lastListing.goodUntil = time.Now().Add(time.Since(started))
	return lastListing.open
}
