package proc

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// This file reads the records of macOS's kernel. It builds everywhere, so that
// it is tested everywhere. Offsets follow <sys/proc_info.h>, and are the same
// on amd64 and arm64.

// Descriptor types in struct proc_fdinfo.
const (
	xnuVnode  = 1
	xnuSocket = 2
	xnuPipe   = 6
)

const (
	xnuStat     = 24            // struct vinfo_stat follows struct proc_fileinfo
	xnuDetail   = xnuStat + 136 // and the type's own fields follow that
	xnuPath     = xnuDetail + 16
	xnuConnSock = xnuDetail + 104 // unsi_conn_so
)

// xnuQueries gives the flavor and size of the record for each descriptor type.
var xnuQueries = [...]struct{ flavor, size int }{
	xnuVnode:  {2, 1200}, // PROC_PIDFDVNODEPATHINFO
	xnuSocket: {3, 792},  // PROC_PIDFDSOCKETINFO
	xnuPipe:   {6, 184},  // PROC_PIDFDPIPEINFO
}

type xnuDescriptor struct{ fd, kind int }

// parseFDList reads PROC_PIDLISTFDS, and keeps the types that can carry output.
func parseFDList(list []byte) (descriptors []xnuDescriptor) {
	for ; len(list) >= 8; list = list[8:] {
		d := xnuDescriptor{int(binary.LittleEndian.Uint32(list)), int(binary.LittleEndian.Uint32(list[4:]))}
		if d.kind == xnuVnode || d.kind == xnuSocket || d.kind == xnuPipe {
			descriptors = append(descriptors, d)
		}
	}
	return descriptors
}

// parseFDInfo reads the record of one descriptor. For the master of a pty it
// gives the terminal's own Stream, with master true.
func parseFDInfo(kind int, info []byte) (s Stream, master bool, err error) {
	if kind < 0 || kind >= len(xnuQueries) || xnuQueries[kind].size == 0 || len(info) < xnuQueries[kind].size {
		return s, false, errMalformed
	}
	le := binary.LittleEndian
	switch kind {
	case xnuPipe:
		return Stream{Kind: Pipe, ID: le.Uint64(info[xnuDetail:]), Peer: le.Uint64(info[xnuDetail+8:])}, false, nil
	case xnuSocket:
		s = Stream{Kind: Socket, ID: le.Uint64(info[xnuDetail:])}
		if family := le.Uint32(info[xnuDetail+24:]); family == 1 { // AF_UNIX
			s.Peer = le.Uint64(info[xnuConnSock:])
		}
		return s, false, nil
	}
	stat := info[xnuStat:]
	path, _, _ := strings.Cut(string(info[xnuPath:]), "\x00")
	switch format := le.Uint16(stat[4:]) & 0o170000; {
	case format == 0o100000:
		return Stream{Kind: File, Device: uint64(le.Uint32(stat)), ID: le.Uint64(stat[8:])}, false, nil
	case format == 0o020000 && (path == "/dev/ptmx" || strings.HasPrefix(path, "/dev/ttys")):
		// The two sides of a pty share their minor number.
		return Stream{Kind: Terminal, ID: uint64(le.Uint32(stat[116:]) & 0xffffff)}, path == "/dev/ptmx", nil
	}
	return Stream{Kind: Other}, false, nil
}

// otherEnd reports whether a descriptor, as parseFDInfo gives it, reads out.
func otherEnd(out, held Stream, master bool) bool {
	switch out.Kind {
	case Pipe, Socket:
		return held.Kind == out.Kind && out.Peer != 0 && held.ID == out.Peer
	case Terminal:
		return master && held == out
	default:
		return out.Kind == File && held == out
	}
}

// parseProcArgs reads kern.procargs2: argc, the executable's path, padding,
// the arguments, and then the environment up to an empty string.
func parseProcArgs(block []byte) (exe string, args, env []string, err error) {
	if len(block) < 4 {
		return "", nil, nil, errMalformed
	}
	argc := int64(binary.LittleEndian.Uint32(block))
	path, rest, found := bytes.Cut(block[4:], []byte{0})
	if !found {
		return "", nil, nil, errMalformed
	}
	words := splitNUL(bytes.TrimLeft(rest, "\x00"))
	args = words[:min(argc, int64(len(words)))]
	for _, entry := range words[len(args):] {
		if entry == "" {
			break
		}
		env = append(env, entry)
	}
	return string(path), args, env, nil
}
