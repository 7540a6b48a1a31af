package question

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agentsh/agentsh/internal/launch"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/proc"
)

// waiter is a process, and how it waits.
type waiter struct {
	pid     int
	program string
	wait
}

// StartWatcher starts argv, which is to call Watch, with the path of this process's terminal for a last argument.
func StartWatcher(argv ...string) {
	if terminal := proc.PseudoTerminal(); terminal != "" {
		_ = launch.DetachWith(nil, nil, nil, append(argv, terminal)...)
	}
}

// Watch returns when the line has ended.
func Watch(l Line) {
	if !takeTurn(l.Shell) {
		return
	}
	firstSeen, interrupted := map[int]time.Time{}, map[int]bool{}
	for glances := 1; l.runsAfter(glance); glances++ {
		// An event loop's wait shows only in a search of all processes, which is too dear for every glance.
		const glancesPerSearch = 10
		seen := map[int]time.Time{}
		for _, w := range l.waits(len(firstSeen) > 0 || glances%glancesPerSearch == 0) {
			if seen[w.pid] = firstSeen[w.pid]; seen[w.pid].IsZero() {
				seen[w.pid] = time.Now()
			}
			if w.since = time.Since(seen[w.pid]); w.isQuestion() && !l.Keeps(w.program) {
				l.interrupt(w, interrupted[w.pid])
				interrupted[w.pid] = true
				delete(seen, w.pid)
			}
		}
		firstSeen = seen
	}
}

// takeTurn fails if the watcher of an earlier line has gone on to this one. The lock lasts until this process ends.
func takeTurn(shell int) bool {
	lock, err := unix.Open("/proc/"+strconv.Itoa(shell), unix.O_RDONLY|unix.O_DIRECTORY, 0)
	for tries := 0; err == nil && tries < 3; tries++ {
		if unix.Flock(lock, unix.LOCK_EX|unix.LOCK_NB) == nil {
			return true
		}
		time.Sleep(glance)
	}
	return false
}

func (l Line) runsAfter(pause time.Duration) bool {
	time.Sleep(pause)
	if _, err := proc.System().Process(l.Shell); err != nil || !l.IsTyped {
		return err == nil
	}
	stdin, _ := proc.System().Stream(l.Shell, 0)
	return stdin.Kind != proc.Terminal || !proc.IsInForeground(l.Shell)
}

// open is for a moment only: a harness reads its terminal until nobody has that open.
func (l Line) open() (int, error) {
	return unix.Open(l.Terminal, unix.O_RDWR|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
}

// waits looks for none unless some process is in a read, or searchAnyway is set.
func (l Line) waits(searchAnyway bool) (list []waiter) {
	terminal, err := l.open()
	if err != nil {
		return nil
	}
	defer unix.Close(terminal)
	// Reading no bytes takes nothing away, and fails only while another process is in a read.
	_, err = unix.Read(terminal, nil)
	isBeingRead := errors.Is(err, unix.EAGAIN)
	if !isBeingRead && !searchAnyway {
		return nil
	}
	modes, err := unix.IoctlGetTermios(terminal, unix.TCGETS)
	if err != nil {
		return nil
	}
	for _, r := range proc.TerminalReaders(l.Shell) {
		if !isBeingRead && !r.IsStuck {
			continue // a read of a socket sleeps in the same place
		}
		list = append(list, waiter{r.PID, r.Name, wait{
			wantsLine:       wantsLine(modes),
			isSecret:        isSecret(modes),
			hasTimeout:      mayTimeOut(r, modes),
			hasOtherThreads: r.Threads > 1,
			isAside:         !r.OnMainThread,
			isStuck:         r.IsStuck,
			isAsTyped:       l.IsTyped && (r.PID == l.Shell || r.Parent == l.Shell && r.OnStdin),
		}})
	}
	return list
}

func wantsLine(modes *unix.Termios) bool { return modes.Lflag&unix.ICANON != 0 }

func isSecret(modes *unix.Termios) bool { return modes.Lflag&unix.ECHO == 0 }

// interrupt does what Ctrl-C would, but to that one program, which can then clean up. An
// end-of-file would pass for an empty password, or for the default answer.
func (l Line) interrupt(w waiter, again bool) {
	if again {
		_ = unix.Kill(w.pid, unix.SIGTERM)
		return
	}
	if terminal, err := l.open(); err == nil {
		screen := os.NewFile(uintptr(terminal), l.Terminal)
		fmt.Fprintf(screen, "\n%s%s, which asks on the terminal, where nobody can answer; "+
			"pass the answer by an option or a file, or ask the user to run it\n", Notice, names.Show(w.program))
		_ = screen.Close()
	}
	_ = unix.Kill(w.pid, unix.SIGINT)
}
