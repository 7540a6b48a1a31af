package keep

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// The manifest has a line for each file, link and folder of an entry:
//
//	SIZE MTIME CHECKSUM INODE "PATH"
//
// PATH is where it was. For anything but a regular file, SIZE is -1.
const manifestName = "manifest"

// fact is one such line.
type fact struct {
	size, mtime int64
	// sum is the CRC-32 of the content, or noSum if reading it would have held up the command.
	sum int64
	// inode is that of a file which is overwritten in place, and else zero.
	inode uint64
}

const noSum = -1

func factOf(info fs.FileInfo) fact {
	if !info.Mode().IsRegular() {
		return fact{size: -1, sum: noSum}
	}
	return fact{size: info.Size(), mtime: info.ModTime().UnixNano(), sum: noSum}
}

func (f fact) write(w io.Writer, path string) {
	fmt.Fprintln(w, f.size, f.mtime, f.sum, f.inode, strconv.Quote(path))
}

// readManifest returns nil for an entry without one.
func readManifest(folder string) (facts map[string]fact) {
	file, err := os.Open(filepath.Join(folder, manifestName))
	if err != nil {
		return nil
	}
	defer file.Close()
	facts = map[string]fact{}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		fields := strings.SplitN(lines.Text(), " ", 5)
		if len(fields) < 5 {
			continue
		}
		var f fact
		f.size, _ = strconv.ParseInt(fields[0], 10, 64)
		f.mtime, _ = strconv.ParseInt(fields[1], 10, 64)
		f.sum, _ = strconv.ParseInt(fields[2], 10, 64)
		f.inode, _ = strconv.ParseUint(fields[3], 10, 64)
		if path, err := strconv.Unquote(fields[4]); err == nil {
			facts[path] = f
		}
	}
	return facts
}

// checksum returns that of a file's first bytes, or noSum if it cannot be read.
func checksum(path string, size int64) int64 {
	file, err := files.OpenQuietly(path)
	if err != nil {
		return noSum
	}
	defer file.Close()
	sum, buffer := crc32.NewIEEE(), make([]byte, min(size+1, 256<<10))
	if _, err := io.CopyBuffer(sum, io.LimitReader(file, size), buffer); err != nil {
		return noSum
	}
	return int64(sum.Sum32())
}

// check compares a kept file with what was recorded of it. It may have grown, as a log
// does that a program still has open.
func (f fact) check(path string, info fs.FileInfo) error {
	switch {
	case f.size < 0:
	case !info.Mode().IsRegular():
		return errors.New("its copy is no longer a file")
	case info.Size() < f.size:
		return fmt.Errorf("its copy has %d bytes of %d", info.Size(), f.size)
	case f.sum != noSum && checksum(path, f.size) != f.sum,
		f.sum == noSum && info.Size() == f.size && info.ModTime().UnixNano() != f.mtime:
		return errors.New("its copy has changed since it was kept")
	}
	return nil
}
