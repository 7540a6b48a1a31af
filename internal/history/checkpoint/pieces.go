package checkpoint

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/klauspost/compress/gzip"
	"github.com/restic/chunker"

	"github.com/agentsh/agentsh/internal/files"
)

// A large file is cut by its content, so that a change or an insertion costs only the pieces that it touches.
// Each piece is a gzip file, and so `zcat` joins them.

const (
	// The chunker looks for a cut only past the smallest size, and finds one after 2^cutBits more bytes on average.
	smallestPiece = 32 << 10
	largestPiece  = 256 << 10
	cutBits       = 15
	// Any irreducible polynomial would do. Another one would cut elsewhere, and share nothing with what is stored.
	polynomial = chunker.Pol(0x3DA3358B4DC173)
)

// piece is a line of a large file's list: HASH SIZE, both of the uncompressed bytes.
type piece struct {
	hash Hash
	size int64
}

func (sh shelf) piece(h Hash) string { return sh.path("pieces", h.String()) }
func (sh shelf) list(h Hash) string  { return sh.path("lists", h.String()) }

// piecesOf returns the list of the content with that hash.
func (sh shelf) piecesOf(h Hash) (list []piece, err error) {
	const largest = 1 << 30
	text, err := files.ReadUpTo(sh.list(h), largest)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		name, size, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		var p piece
		p.size, err = strconv.ParseInt(string(size), 10, 64)
		if err != nil || p.hash.UnmarshalText(name) != nil || p.size <= 0 || p.size > largestPiece {
			return nil, ErrDamaged
		}
		list = append(list, p)
	}
	return list, nil
}

func (sh shelf) holdsPiece(h Hash) bool {
	info, err := os.Lstat(sh.piece(h))
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (sh shelf) holdsPieces(h Hash, size int64) bool {
	list, err := sh.piecesOf(h)
	for _, p := range list {
		if !sh.holdsPiece(p.hash) {
			return false
		}
		size -= p.size
	}
	return err == nil && size == 0
}

// cutsOf returns, by their offsets, the pieces of the first of some versions that has any.
func (sh shelf) cutsOf(versions []Hash) map[int64]piece {
	for _, h := range versions {
		list, _ := sh.piecesOf(h)
		if len(list) < 2 {
			continue
		}
		cuts, offset := map[int64]piece{}, int64(0)
		// The last piece was ended by the file, and not by its content.
		for _, p := range list[:len(list)-1] {
			cuts[offset] = p
			offset += p.size
		}
		return cuts
	}
	return nil
}

var errTooMuchIsNew = errors.New("there is no time to compress it")

// putPieces stores at most size bytes of a file. It gives up once it has had to cut more than mostNew bytes anew.
func (w *objectWriter) putPieces(path string, size int64, cuts map[int64]piece, mostNew int64) (Hash, int64, error) {
	file, err := files.OpenQuietly(path)
	if err != nil {
		return Hash{}, 0, err
	}
	defer file.Close()
	c := &cutter{objectWriter: w, earlier: cuts}
	source, whole := bufio.NewReaderSize(io.LimitReader(file, size), 4*largestPiece), sha256.New()
	var list []byte
	var offset int64
	for {
		ahead, err := source.Peek(largestPiece)
		if err != nil && !errors.Is(err, io.EOF) {
			return Hash{}, 0, err
		}
		if len(ahead) == 0 {
			break
		}
		p := c.next(offset, ahead)
		if c.cutAnew > mostNew {
			return Hash{}, 0, errTooMuchIsNew
		}
		if err := c.store(p, ahead[:p.size]); err != nil {
			return Hash{}, 0, err
		}
		whole.Write(ahead[:p.size])
		list = fmt.Appendln(list, p.hash, p.size)
		offset += p.size
		_, _ = source.Discard(int(p.size))
	}
	h := Hash(whole.Sum(nil))
	if offset <= small {
		return w.putFile(path, Entry{Kind: File, Size: offset}) // it has shrunk
	}
	if stored, _ := files.ReadUpTo(w.shelf.list(h), int64(len(list))); bytes.Equal(stored, list) {
		return h, offset, nil
	}
	return h, offset, w.write(w.shelf.list(h), list)
}

// cutter has the buffers for one file.
type cutter struct {
	*objectWriter
	earlier map[int64]piece
	cutAnew int64

	chunker    *chunker.Chunker
	scratch    []byte
	compressor *gzip.Writer
	compressed bytes.Buffer
}

// next returns the piece that starts at an offset, where the file goes on with these bytes.
func (c *cutter) next(offset int64, ahead []byte) piece {
	// The same bytes would be cut at the same place. Not looking for that saves 1.2 ms a MB.
	p, isKnown := c.earlier[offset]
	if isKnown && p.size <= int64(len(ahead)) && sha256.Sum256(ahead[:p.size]) == p.hash {
		return p
	}
	if c.chunker == nil {
		c.chunker = chunker.New(nil, polynomial)
	}
	c.chunker.ResetWithBoundaries(bytes.NewReader(ahead), polynomial, smallestPiece, largestPiece)
	c.chunker.SetAverageBits(cutBits)
	chunk, _ := c.chunker.Next(c.scratch) // it reads from memory
	c.scratch = chunk.Data
	c.cutAnew += int64(len(chunk.Data))
	return piece{sha256.Sum256(chunk.Data), int64(len(chunk.Data))}
}

func (c *cutter) store(p piece, content []byte) error {
	if c.shelf.holdsPiece(p.hash) {
		return nil
	}
	if c.compressor == nil {
		c.compressor, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
	}
	c.compressed.Reset()
	c.compressor.Reset(&c.compressed)
	_, err := c.compressor.Write(content)
	if errors.Join(err, c.compressor.Close()) != nil || !c.takeRoom(int64(c.compressed.Len())) {
		return errNoRoom
	}
	return c.write(c.shelf.piece(p.hash), c.compressed.Bytes())
}
