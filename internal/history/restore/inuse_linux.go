package restore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/agentsh/agentsh/internal/files"
)

// askSystem takes a lease and gives it up at once. Linux refuses one while anybody has the file open
// or mapped for writing, be that another user's process or one outside this sandbox.
func askSystem(path string) answer {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return cannotTell
	}
	defer unix.Close(fd)
	switch _, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK); {
	case err == nil:
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK)
		return isIdle
	case errors.Is(err, unix.EAGAIN):
		return isWritten
	}
	return cannotTell
}

// openFiles has the links in /proc by the last part of their targets, which is the same in a container.
type openFiles map[string][]string

// listOpenFiles only reads the links. To follow one could mean to wait for a mount.
func listOpenFiles() openFiles {
	open := openFiles{}
	for _, pid := range namesIn("/proc") {
		if pid[0] < '0' || pid[0] > '9' {
			continue
		}
		for _, fd := range namesIn("/proc/" + pid + "/fd") {
			link := "/proc/" + pid + "/fd/" + fd
			if target, _ := os.Readlink(link); filepath.IsAbs(target) {
				name := filepath.Base(target)
				open[name] = append(open[name], link)
			}
		}
	}
	return open
}

// writerOf returns the name of a program, or "".
func (open openFiles) writerOf(path string, info fs.FileInfo) string {
	for _, link := range open[filepath.Base(path)] {
		// The link's own mode says how the file was opened.
		own, err := os.Lstat(link)
		if err != nil || own.Mode()&syscall.S_IWUSR == 0 || idBehind(link) != files.IDOf(info) {
			continue
		}
		process := filepath.Dir(filepath.Dir(link))
		command, _ := os.ReadFile(process + "/comm")
		return programName(strings.TrimSpace(string(command)), filepath.Base(process))
	}
	return ""
}

// idBehind asks no file server.
func idBehind(link string) files.ID {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, link, unix.AT_STATX_DONT_SYNC, unix.STATX_INO, &stat) != nil {
		return files.ID{}
	}
	return files.ID{Device: unix.Mkdev(stat.Dev_major, stat.Dev_minor), Number: stat.Ino}
}
