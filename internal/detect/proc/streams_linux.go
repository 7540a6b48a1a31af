package proc

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Device numbers, from the kernel's devices.txt.
const (
	consoleMajor   = 4
	ptmxMajor      = 5
	ptmxMinor      = 2
	firstPtsMajor  = 136
	lastPtsMajor   = 143
	minorsPerMajor = 256
)

func (t procfs) Stream(pid, fd int) (Stream, error) {
	var stat unix.Stat_t
	if err := unix.Stat(t.dir(pid)+"fd/"+strconv.Itoa(fd), &stat); err != nil {
		return Stream{}, err
	}
	return streamOf(&stat), nil
}

//nolint:unconvert // the widths of Dev and Rdev vary with the architecture
func streamOf(stat *unix.Stat_t) Stream {
	s := Stream{Device: uint64(stat.Dev), ID: stat.Ino}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFIFO:
		s.Kind = Pipe
	case unix.S_IFSOCK:
		s.Kind = Socket
	case unix.S_IFREG:
		s.Kind = File
	case unix.S_IFCHR:
		s.ID = uint64(stat.Rdev)
		if major := unix.Major(s.ID); major == consoleMajor || firstPtsMajor <= major && major <= lastPtsMajor {
			s.Kind = Terminal
		}
	}
	return s
}

func (t procfs) Reads(pid int, out Stream) (bool, error) {
	if out.Kind == Socket {
		// The two ends have different inodes, but the socket knows who made the pair.
		peer, err := unix.GetsockoptUcred(1, unix.SOL_SOCKET, unix.SO_PEERCRED)
		return err == nil && int(peer.Pid) == pid, err
	}
	dir, err := unix.Open(t.dir(pid)+"fd", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false, err
	}
	defer unix.Close(dir)
	reads := func(fd int) bool { return fd > 2 && t.isOtherEnd(pid, dir, strconv.Itoa(fd), out) }

	// Listing a long table costs more than the rest of the program. Since
	// Linux 6.2 the directory's size is the count, so its ends can be guessed.
	var stat unix.Stat_t
	if unix.Fstat(dir, &stat) == nil && stat.Size > 0 {
		const guesses, holes = 48, 6
		top := int(stat.Size) + holes
		for i := range min(guesses, top) {
			if reads(fromBothEnds(i, top)) {
				return true, nil
			}
		}
	}
	entries, err := os.ReadDir(t.dir(pid) + "fd")
	for _, entry := range entries {
		if fd, _ := strconv.Atoi(entry.Name()); reads(fd) {
			return true, nil
		}
	}
	return false, err
}

func (t procfs) isOtherEnd(pid, dir int, fd string, out Stream) bool {
	var stat unix.Stat_t
	if unix.Fstatat(dir, fd, &stat, 0) != nil {
		return false
	}
	held := streamOf(&stat)
	switch out.Kind {
	case Pipe:
		// The mode of the link says which end this is.
		return held == out && unix.Fstatat(dir, fd, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil && stat.Mode&unix.S_IRUSR != 0
	case Terminal:
		if held.Kind != Other || held.ID != unix.Mkdev(ptmxMajor, ptmxMinor) || unix.Major(out.ID) < firstPtsMajor {
			return false
		}
		info, _ := os.ReadFile(t.dir(pid) + "fdinfo/" + fd)
		index, ok := parseTTYIndex(info)
		return ok && index == uint64((unix.Major(out.ID)-firstPtsMajor)*minorsPerMajor+unix.Minor(out.ID))
	default:
		return out.Kind == File && held == out
	}
}
