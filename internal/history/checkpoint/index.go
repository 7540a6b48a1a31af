package checkpoint

import (
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
)

// node is a name as the last scan saw it. A file or a folder with no Object has yet to be stored.
type node struct {
	Entry
	// stamp differs once the name has changed in any way. Zero never matches.
	stamp uint64
	// changed is the time of that change, in nanoseconds. The index does not hold it.
	changed int64
	// mark, inode and isFolder are from its status, whatever its Kind. The index holds none of them.
	mark, inode uint64
	isFolder    bool
	// listed: children has all of a folder's names. unreached: this scan had no time for it.
	listed, unreached bool
	// looksRebuildable: it or a folder above it does. It is left out unless git tracks it.
	looksRebuildable bool
	children         []node
}

func (n *node) isStored() bool { return n.Object != Hash{} }

func (n *node) child(name string) *node {
	at, found := slices.BinarySearchFunc(n.children, name, func(c node, name string) int { return strings.Compare(c.Name, name) })
	if !found {
		return nil
	}
	return &n.children[at]
}

// The index is the rules that it was made under, the nodes with each folder before its children, and a checksum.

// fixedSize is that of a node without its name.
const fixedSize = 1 + 1 + 4 + 8 + 8 + 4 + 2 + len(Hash{})

// The flags of a node.
const (
	listedFlag = 1 << iota
	rebuildableFlag
)

var order = binary.LittleEndian

func (n *node) encode(data []byte) []byte {
	var flags byte
	if n.listed {
		flags |= listedFlag
	}
	if n.looksRebuildable {
		flags |= rebuildableFlag
	}
	data = append(data, byte(n.Kind), flags)
	data = order.AppendUint32(data, uint32(n.Mode))
	data = order.AppendUint64(data, uint64(n.Size))
	data = order.AppendUint64(data, n.stamp)
	data = order.AppendUint32(data, uint32(len(n.children)))
	data = order.AppendUint16(data, uint16(len(n.Name)))
	data = append(append(data, n.Object[:]...), n.Name...)
	for i := range n.children {
		data = n.children[i].encode(data)
	}
	return data
}

func (n *node) decode(data []byte) (rest []byte) {
	n.Kind = Kind(data[0])
	n.listed, n.looksRebuildable = data[1]&listedFlag != 0, data[1]&rebuildableFlag != 0
	n.Mode, n.Size, n.stamp = fs.FileMode(order.Uint32(data[2:])), int64(order.Uint64(data[6:])), order.Uint64(data[14:])
	count, end := order.Uint32(data[22:]), fixedSize+int(order.Uint16(data[26:]))
	n.Object, n.Name, rest = Hash(data[28:fixedSize]), string(data[fixedSize:end]), data[end:]
	if count > 0 {
		n.children = make([]node, count)
	}
	for i := range n.children {
		rest = n.children[i].decode(rest)
	}
	return rest
}

func writeIndex(path string, root *node, rules uint64, about int) error {
	data := root.encode(order.AppendUint64(make([]byte, 0, about), rules))
	return files.WriteCache(path, order.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

// readIndex returns an empty root if there is no sound index.
func readIndex(path string) (root *node, rules uint64, size int) {
	const largest = 1 << 30
	data, _ := files.ReadUpTo(path, largest)
	root, end := &node{}, len(data)-crc32.Size
	if end < 8+fixedSize || crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
		return root, 0, 0
	}
	root.decode(data[8:end])
	return root, order.Uint64(data), len(data)
}
