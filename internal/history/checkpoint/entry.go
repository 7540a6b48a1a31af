package checkpoint

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// Hash is the SHA-256 of an object.
type Hash [32]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// Kind says what a name stood for, or why that was left out.
type Kind byte

// The index stores these numbers, and a listing their words.
const (
	Absent Kind = iota
	File
	Link
	Folder
	// Skipped is left out on purpose: .git, what a tool can rebuild, a socket or a FIFO.
	Skipped
	TooLarge
	Unreadable
	// Placeholder has its content in a cloud.
	Placeholder
	// Missed was not reached before the command had to start.
	Missed
	// Damaged lies in a folder whose listing the store has lost.
	Damaged
	// Expired belongs to a step that is older than `days`.
	Expired
	// Forgotten was taken out at a person's wish.
	Forgotten
	// Mounted is another mount, of which nothing is known.
	Mounted
	// Incomplete belongs to a database that changed while it was read, or of which another file is left out.
	Incomplete
)

var kindWords = []string{
	"absent", "file", "link", "folder", "skipped", "large", "unreadable", "cloud", "missed", "damaged", "expired", "forgotten",
	"mount", "incomplete",
}

// IsKnown reports whether all is known of the name, if only that it was absent.
func (k Kind) IsKnown() bool { return k <= Folder }

// IsGap reports whether not even the size and the times of the name are known.
func (k Kind) IsGap() bool { return k == Missed || k == Damaged || k == Expired }

// Why says why a name was left out.
func (k Kind) Why() string {
	return map[Kind]string{
		Skipped:     "rebuildable, skipped or no plain file",
		TooLarge:    "too large for the space",
		Unreadable:  "not readable",
		Placeholder: "only in the cloud",
		Missed:      "not recorded before the command started",
		Damaged:     "in a part of the store that is missing or damaged",
		Expired:     "recorded longer ago than `days`, and is no longer kept",
		Forgotten:   "forgotten with `agentsh undo --forget`",
		Mounted:     "another mount",
		Incomplete:  "part of a database that was being written, or could not be recorded whole",
	}[k]
}

// Entry is a name in a folder. In the folder's listing it is a line:
//
//	KIND MODE SIZE HASH "NAME"
type Entry struct {
	Name string
	Kind Kind
	Mode fs.FileMode
	// Size is, for a folder, the number of Missed entries at any depth in it.
	Size   int64
	Object Hash
}

// more is the Missed entry of a folder that may have held other names too.
var more = Entry{Name: ".", Kind: Missed}

// lost is that of a folder whose listing is lost.
var lost = Entry{Name: more.Name, Kind: Damaged}

// HasContent is true of a file and a link.
func (e Entry) HasContent() bool { return e.Kind == File || e.Kind == Link }

// IsLike reports whether two entries are the same but for their names, and for a folder's mode and content.
func (e Entry) IsLike(other Entry) bool {
	if e.Kind != other.Kind {
		return false
	}
	if e.Kind.hasStamp() {
		return e.looksLike(other)
	}
	if e.Kind.hasStamp() {
		return e.looksLike(other)
	}
	return e.Kind == Folder || (e.Mode == other.Mode && e.Size == other.Size && e.Object == other.Object)
}

func (e Entry) missed() int64 {
	switch e.Kind {
	case Missed:
		return 1
	case Folder:
		return e.Size
	}
	return 0
}

func encodeListing(entries []Entry) (text []byte) {
	for _, e := range entries {
		text = fmt.Appendf(text, "%s %o %d %s %q\n", kindWords[e.Kind], uint32(e.Mode), e.Size, e.Object, e.Name)
	}
	return text
}

// decodeListing takes no name that could lead out of its folder.
func decodeListing(text string) (entries []Entry, ok bool) {
	for line := range strings.Lines(text) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 5)
		if len(fields) < 5 {
			return nil, false
		}
		kind := slices.Index(kindWords, fields[0])
		mode, _ := strconv.ParseUint(fields[1], 8, 32)
		e := Entry{Kind: Kind(kind), Mode: fs.FileMode(mode) & files.ModeBits}
		e.Size, _ = strconv.ParseInt(fields[2], 10, 64)
		e.Name, _ = strconv.Unquote(fields[4])
		isName := e.Name != "" && e.Name != ".." && !strings.Contains(e.Name, "/") && (e.Name != "." || e == more || e == lost)
		if kind < 0 || e.Object.UnmarshalText([]byte(fields[3])) != nil || !isName {
			return nil, false
		}
		entries = append(entries, e)
	}
	return entries, true
}
