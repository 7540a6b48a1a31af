package proc

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// sleep is what a thread waits for.
type sleep int

const (
	// unknownSleep is also for a thread that runs, has a time limit, or that the system does not show.
	unknownSleep sleep = iota
	forAnotherThread
	forTerminal
)

// onlyTerminalWakes reports whether no thread of a process can go on before /dev/tty has input.
// That tells a question of an event loop, such as Node's, from an offer beside other work.
func onlyTerminalWakes(pid int, threads []string) bool {
	var sleeps []sleep
	for _, thread := range threads {
		sleeps = append(sleeps, sleepOf(pid, thread))
	}
	return slices.Contains(sleeps, forTerminal) && !slices.Contains(sleeps, unknownSleep)
}

func sleepOf(pid int, thread string) sleep {
	// The call's number comes first. Both futex and epoll_wait have their time limit in the fourth argument.
	call := strings.Fields(readText(pid, "task/"+thread+"/syscall"))
	if len(call) < 5 {
		return unknownSleep
	}
	descriptor, _ := strconv.ParseUint(call[1], 0, 32)
	first, limit := strconv.FormatUint(descriptor, 10), call[4]
	switch place := readText(pid, "task/"+thread+"/wchan"); {
	case isReadOfTerminal(place) && targetOf(pid, first) == "/dev/tty":
		return forTerminal
	case strings.Contains(place, "futex") && limit == "0x0":
		return forAnotherThread
	case (place == "do_epoll_wait" || place == "ep_poll") && strings.HasSuffix(limit, "ffffffff"):
		return sleepOnEpoll(pid, first)
	}
	return unknownSleep
}

func sleepOnEpoll(pid int, epoll string) sleep {
	result := forAnotherThread
	for line := range strings.Lines(readText(pid, "fdinfo/"+epoll)) {
		// As in "tfd: 19 events: 1 data: 13".
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[0] != "tfd:" {
			continue
		}
		events, _ := strconv.ParseUint(fields[3], 16, 32)
		switch target := targetOf(pid, fields[1]); {
		case target == "/dev/tty" && events&unix.EPOLLOUT == 0:
			result = forTerminal
		case target == "anon_inode:[eventfd]":
		case isOwnPipe(pid, target):
		default:
			return unknownSleep
		}
	}
	return result
}

// isOwnPipe reports whether a process has both ends of a pipe, as an event loop does to wake itself.
func isOwnPipe(pid int, target string) bool {
	isWriteEnd := func(descriptor string) bool {
		link, err := os.Lstat(procPath(pid, "fd/"+descriptor))
		return err == nil && link.Mode()&0o200 != 0
	}
	return strings.HasPrefix(target, "pipe:") && slices.ContainsFunc(descriptorsFor(pid, target), isWriteEnd)
}
