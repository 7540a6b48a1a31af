package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/klauspost/compress/gzip"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/history/restore"
)

// ErrDamaged is the error for content that is missing, or is not what its name says.
var ErrDamaged = errors.New("its record in the store is missing or damaged")

// isDamage tells that from a read that has failed, and may succeed another time.
func isDamage(err error) bool { return errors.Is(err, ErrDamaged) }

// copyTo writes the content with a hash, and returns an error unless all of it was sound.
// What it finds damaged it deletes, so that it is recorded anew.
func (sh shelf) copyTo(w io.Writer, h Hash) error {
	sum := sha256.New()
	suspect := sh.object(h)
	file, err := files.OpenQuietly(suspect)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(io.MultiWriter(w, sum), file)
	} else if errors.Is(err, fs.ErrNotExist) {
		suspect = sh.list(h)
		err = sh.joinPieces(io.MultiWriter(w, sum), h)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.EISDIR):
		return ErrDamaged
	case err == nil && Hash(sum.Sum(nil)) != h:
		sh.discard(suspect)
		return ErrDamaged
	}
	return err
}

func (sh shelf) discard(path string) {
	_ = os.Remove(path)
	sh.distrustIndexes()
}

func (sh shelf) joinPieces(w io.Writer, h Hash) error {
	list, err := sh.piecesOf(h)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	decompressor := new(gzip.Reader)
	for _, p := range list {
		compressed, err := files.ReadUpTo(sh.piece(p.hash), 2*largestPiece)
		if err != nil {
			return err
		}
		content.Reset()
		if decompressor.Reset(bytes.NewReader(compressed)) == nil {
			_, _ = io.CopyN(&content, decompressor, p.size)
		}
		if sha256.Sum256(content.Bytes()) != p.hash {
			sh.discard(sh.piece(p.hash))
			return ErrDamaged
		}
		if _, err := w.Write(content.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// read is copyTo for what fits into memory.
func (sh shelf) read(h Hash) ([]byte, error) {
	const largest = 1 << 30
	content, err := files.ReadUpTo(sh.object(h), largest)
	if err == nil && sha256.Sum256(content) == h {
		return content, nil
	}
	var joined bytes.Buffer
	if err := sh.copyTo(&joined, h); err != nil {
		return nil, err
	}
	return joined.Bytes(), nil
}

// find returns a shelf with a sound copy of some content.
func find(shelves []shelf, h Hash) (shelf, error) {
	why := ErrDamaged
	for _, sh := range shelves {
		err := sh.copyTo(io.Discard, h)
		if err == nil {
			return sh, nil
		}
		if !isDamage(err) {
			why = fmt.Errorf("its record in the store cannot be read: %w", files.Cause(err))
		}
	}
	for _, sh := range shelves {
		if sh.freed()[h] {
			return "", restore.ErrNotKept
		}
		sh.distrustIndexes()
	}
	return "", why
}
