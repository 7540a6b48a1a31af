package proc

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// PseudoTerminal returns the path of this process's controlling terminal, or "" if that is no pty.
func PseudoTerminal() string {
	tty, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(tty)
	device, err := unix.IoctlGetUint32(tty, unix.TIOCGDEV)
	if err != nil || unix.Major(uint64(device)) != firstPtsMajor {
		return ""
	}
	return "/dev/pts/" + strconv.Itoa(int(unix.Minor(uint64(device))))
}

// IsInForeground reports whether a process is in the group that its terminal's keys go to.
func IsInForeground(pid int) bool {
	const group, foreground = 2, 5
	stat := readText(pid, "stat")
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	return len(fields) > foreground && fields[group] == fields[foreground]
}

// TerminalReader is a process that has /dev/tty open, and sleeps as one does in a read of a terminal, or is stuck.
type TerminalReader struct {
	Process
	// OnStdin: its stdin is /dev/tty.
	OnStdin bool
	Threads int
	// OnMainThread: that is the one which sleeps so.
	OnMainThread bool
	// IsStuck: it has no child, and only the terminal can wake any of its threads.
	IsStuck bool
	caught  uint64
}

// Catches reports whether it has a handler for the signal.
func (r TerminalReader) Catches(signal unix.Signal) bool { return r.caught&(1<<(signal-1)) != 0 }

// TerminalReaders returns those among a process and all below it that share its terminal.
func TerminalReaders(top int) (readers []TerminalReader) {
	family := familyOf(top)
	for _, p := range family {
		held := descriptorsFor(p.PID, "/dev/tty")
		if p.Session != family[0].Session || len(held) == 0 {
			continue
		}
		threads := namesIn(p.PID, "task")
		sleepsOnTerminal := func(thread string) bool { return isReadOfTerminal(readText(p.PID, "task/"+thread+"/wchan")) }
		hasChild := slices.ContainsFunc(family, func(other Process) bool { return other.Parent == p.PID })
		if isStuck := !hasChild && onlyTerminalWakes(p.PID, threads); isStuck || slices.ContainsFunc(threads, sleepsOnTerminal) {
			readers = append(readers, TerminalReader{
				Process:      p,
				OnStdin:      slices.Contains(held, "0"),
				Threads:      len(threads),
				OnMainThread: sleepsOnTerminal(strconv.Itoa(p.PID)),
				IsStuck:      isStuck,
				caught:       caughtSignals(p.PID),
			})
		}
	}
	return readers
}

// isReadOfTerminal goes by the place in the kernel at which a thread sleeps.
func isReadOfTerminal(place string) bool { return place == "wait_woken" || place == "n_tty_read" }

// familyOf returns a process, and then its descendants. Not every kernel lists a process's children.
func familyOf(top int) (family []Process) {
	children := map[int][]Process{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if p, err := parseStat([]byte(readText(pid, "stat"))); err == nil && pid == top {
			family = append(family, p)
		} else if err == nil {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].PID]...)
	}
	return family
}

func descriptorsFor(pid int, path string) []string {
	return slices.DeleteFunc(namesIn(pid, "fd"), func(fd string) bool { return targetOf(pid, fd) != path })
}

func targetOf(pid int, descriptor string) string {
	target, _ := os.Readlink(procPath(pid, "fd/"+descriptor))
	return target
}

func caughtSignals(pid int) uint64 {
	_, rest, _ := strings.Cut(readText(pid, "status"), "SigCgt:\t")
	mask, _, _ := strings.Cut(rest, "\n")
	caught, _ := strconv.ParseUint(mask, 16, 64)
	return caught
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func readText(pid int, name string) string {
	text, _ := os.ReadFile(procPath(pid, name))
	return string(text)
}

func namesIn(pid int, folder string) (names []string) {
	entries, _ := os.ReadDir(procPath(pid, folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
