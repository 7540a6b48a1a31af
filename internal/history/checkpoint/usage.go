package checkpoint

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// The file usage spares a command a listing of the store. Its first line is the time of
// the last pruning and the space that was left in use. Each later line is space added since.

func (sh shelf) noteUse(added int64) {
	if added != 0 && files.Exists(sh.path("usage")) {
		_ = appendLine(sh.path("usage"), strconv.AppendInt(nil, added, 10))
	}
}

func (sh shelf) resetUsage(used int64) {
	_ = files.WriteCache(sh.path("usage"), fmt.Appendf(nil, "%d %d\n", time.Now().Unix(), used))
}

// renewUsage is resetUsage, but keeps the lines that commands have added to an earlier text.
func (sh shelf) renewUsage(used int64, earlier []byte) {
	text, _ := files.Read(sh.path("usage"))
	sh.resetUsage(used)
	if since, isLonger := bytes.CutPrefix(text, earlier); isLonger && len(earlier) > 0 && len(since) > 0 {
		_ = appendLine(sh.path("usage"), since)
	}
}

// askForPruning makes one due, which also cuts the large copies.
func (sh shelf) askForPruning() { _ = appendLine(sh.path("usage"), []byte(isDue)) }

const isDue = "due"

// usage returns a zero time if the file is damaged, has grown long, or asks for a pruning.
func (sh shelf) usage() (pruned time.Time, left, added int64) {
	const mostLines = 500
	text, _ := files.Read(sh.path("usage"))
	var numbers []int64
	isSound := true
	for field := range strings.FieldsSeq(string(text)) {
		number, err := strconv.ParseInt(field, 10, 64)
		numbers = append(numbers, number)
		isSound = isSound && err == nil
	}
	if len(numbers) < 2 {
		return pruned, 0, 0
	}
	for _, number := range numbers[2:] {
		added += number
	}
	if isSound && len(numbers) < mostLines {
		pruned = time.Unix(numbers[0], 0)
	}
	return pruned, numbers[1], added
}

func (sh shelf) used() int64 {
	_, left, added := sh.usage()
	return max(left+added, 0)
}

// Used returns about how much space the checkpoints take.
func (s *Store) Used() (used int64) {
	for _, sh := range s.shelves() {
		used += sh.used()
	}
	return used
}

// halfOfDisk returns half of the room that a shelf's disk would have without it.
func (s *Store) halfOfDisk(sh shelf) int64 { return files.HalfOfRoom(string(sh), sh.used()) }

// IsPruningDue reports whether Prune has anything to do. It asks for the checkpoints' share of the space only if it must.
func (s *Store) IsPruningDue(share func() int64) bool {
	return slices.ContainsFunc(s.shelves(), func(sh shelf) bool { return s.isPruningDue(sh, share) })
}

func (s *Store) isPruningDue(sh shelf, share func() int64) bool {
	pruned, left, added := sh.usage()
	switch {
	case s.InDoubt:
		return false
	case time.Since(pruned).Abs() > day/4:
		return files.MayWrite(string(sh))
	case added < min(s.MaxSize/50, small/4):
		return false // whatever is too much, the last pruning could not free
	}
	return left+added > min(share(), s.halfOfDisk(sh)) && files.MayWrite(string(sh))
}

// The file reserve holds a little room for a restore on a full disk.

func (s *Store) keepReserve(sh shelf) {
	const most = 256 << 10
	size := min(most, s.MaxSize/50, s.halfOfDisk(sh)/10)
	if files.Exists(sh.path("reserve")) || size < 8*blockSize {
		return
	}
	// Zeros would take no room on a file system that compresses.
	filling := make([]byte, size)
	_, _ = rand.Read(filling)
	if os.WriteFile(sh.path("reserve"), filling, 0o600) != nil {
		_ = os.Remove(sh.path("reserve"))
		return
	}
	sh.noteUse(size)
}

// MakeRoom gives up the reserve if the disk is full.
func (s *Store) MakeRoom() {
	for _, sh := range s.shelves() {
		if files.IsFull(string(sh)) {
			_ = os.Remove(sh.path("reserve"))
		}
	}
}
