package keep

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// keeper builds one entry. It first makes the folders and all hard links, which take no
// room. By then it knows how much is left to copy, and whether that can be done.
type keeper struct {
	store     *Store
	entry     Entry
	skip      *skipper // nil keeps everything
	mayRefuse bool
	mounts    files.Mounts

	kept     []effect.File
	manifest *bufio.Writer
	pending  []node // the files that are still to be copied
	folders  []node // which get their own modes last
	copier
	// used is the space that the entry holds, and summed how much has been read for checksums.
	used, summed int64
	count        int // of the files and links
	// missed are the paths that could not be kept, and failure the first reason.
	missed   []string
	failure  error
	tooLarge *effect.Harm
}

// node is a file, a link or a folder on its way into the entry.
type node struct {
	effect.File
	to   string
	info fs.FileInfo
}

// miss is silent about a guess, which is most likely not lost at all.
func (k *keeper) miss(f effect.File, err error) {
	if f.Certainty != effect.Guessed {
		k.failure = cmp.Or(k.failure, files.Cause(err))
		k.missed = append(k.missed, f.Path)
	}
}

func (k *keeper) keep(loss effect.Effect) {
	e, lost := &k.entry, k.skip.worthKeeping(loss.Files)
	// Most commands lose nothing, and get no entry.
	if len(lost)+len(loss.Git) == 0 {
		return
	}
	k.mounts = files.ReadMounts()
	manifest, err := k.begin()
	if err != nil {
		for _, f := range lost {
			k.miss(f, err)
		}
		if slices.ContainsFunc(loss.Git, func(r effect.Repository) bool { return !r.Guessed }) {
			k.failure = cmp.Or(k.failure, err)
		}
		return
	}
	k.keepFiles(lost)
	if k.tooLarge == nil {
		k.keepGit(loss.Git)
	}
	err = errors.Join(k.manifest.Flush(), manifest.Close())
	// Startup files use empty folders as locks. An entry for one would hide the last real loss.
	holdsNothing := k.count == 0 && len(e.Git) == 0 && (k.skip != nil || len(k.kept) == 0)
	if k.tooLarge != nil || holdsNothing {
		files.RemoveTree(e.folder, time.Time{})
		return
	}
	e.Outcome = Kept
	e.noteMounts(k.mounts, e.AllPaths())
	e.Unreviewed = len(e.Git) == 0 && !slices.ContainsFunc(k.kept, func(f effect.File) bool { return f.Certainty == effect.Sure })
	if err != nil {
		_ = os.Remove(manifest.Name()) // half of one would make whole files look damaged
	}
	if err := k.store.finish(e, k.used); err != nil {
		e.Outcome, k.failure, k.missed = "", cmp.Or(k.failure, err), append(k.missed, e.AllPaths()...)
	}
}

func (k *keeper) begin() (manifest *os.File, err error) {
	if err := k.store.begin(&k.entry); err != nil {
		return nil, err
	}
	manifest, err = os.OpenFile(filepath.Join(k.entry.folder, manifestName), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		_ = os.Remove(k.entry.folder)
		return nil, files.Cause(err)
	}
	k.manifest = bufio.NewWriter(manifest)
	return manifest, nil
}

func (k *keeper) keepFiles(lost []effect.File) {
	for i, f := range lost {
		info, err := os.Lstat(f.Path)
		if err != nil {
			continue
		}
		isTree := info.IsDir() && !f.Alone
		if !isTree || !k.stopsAtShare(f) {
			k.visit(node{f, k.entry.copyOf(i), info})
		}
	}
	if k.tooLarge != nil {
		return
	}
	if k.copyPending(); k.tooLarge != nil {
		return
	}
	// The numbers must have no gaps. Renaming a folder takes the right to write it, so its mode comes later.
	for _, folder := range slices.Backward(k.folders) {
		if filepath.Dir(folder.to) != k.entry.folder {
			_ = files.CopyAttributes(folder.to, folder.info)
		}
	}
	tops := map[string]fs.FileInfo{}
	for _, folder := range k.folders {
		tops[folder.to] = folder.info
	}
	for i, f := range lost {
		from, to := k.entry.copyOf(i), k.entry.copyOf(len(k.kept))
		if !files.Exists(from) || from != to && os.Rename(from, to) != nil {
			continue
		}
		if info := tops[from]; info != nil {
			_ = files.CopyAttributes(to, info)
		}
		k.kept, k.entry.Paths = append(k.kept, f), append(k.entry.Paths, effect.Path(f.Path))
	}
}

func (k *keeper) keepGit(repositories []effect.Repository) {
	for _, r := range repositories {
		to := k.entry.packOf(len(k.entry.Git))
		size, err := pack(r, to)
		if err != nil {
			_ = os.Remove(to)
			if !r.Guessed {
				k.miss(effect.File{Path: string(r.Dir)}, err)
			}
			continue
		}
		k.entry.Git, k.entry.Bytes, k.used = append(k.entry.Git, r), k.entry.Bytes+size, k.used+size
	}
}

// visit mirrors a node. What cannot be kept of a folder does not cost the rest.
func (k *keeper) visit(n node) {
	var err error
	switch mode := n.info.Mode(); {
	case mode&(fs.ModeSocket|fs.ModeDevice) != 0:
		// These hold nothing.
	case mode.IsDir():
		err = k.folder(n)
	case !mode.IsRegular():
		err = k.copyNow(n)
	case k.entry.Script && k.used+files.Blocks(n.info) > k.store.MaxSize:
		err = errOverMaxSize
	case n.isSurelyUnlinked() && files.Links(n.info) == 1 && k.link(n):
	case files.ShareBlocks(n.Path, n.to):
		err = files.CopyAttributes(n.to, n.info)
		k.record(n)
	default:
		k.pending = append(k.pending, n)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		k.miss(n.File, err)
	}
}

// mayBeLinked is false if the command could write through a second name, or would notice it.
func (n node) mayBeLinked() bool { return n.Fate != effect.Overwritten && !n.Watched }

// isSurelyUnlinked: no file is left behind with a second name that it did not have.
func (n node) isSurelyUnlinked() bool { return n.mayBeLinked() && n.Certainty == effect.Sure }

func (k *keeper) folder(n node) error {
	dir, err := files.OpenShared(n.Path)
	if err != nil && !n.Alone {
		return err
	}
	defer dir.Close()
	if err := os.Mkdir(n.to, 0o700); err != nil {
		return err
	}
	k.folders, k.used = append(k.folders, n), k.used+blockSize
	factOf(n.info).write(k.manifest, n.Path)
	inside := n.File
	if !n.Alone && !files.MayWrite(n.Path) {
		inside.Certainty = max(inside.Certainty, effect.Possible) // nothing can be deleted from it
	}
	for !n.Alone {
		// In batches, so that a huge folder takes little memory.
		batch, err := dir.Readdirnames(1024)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		for _, name := range batch {
			inside.Path = filepath.Join(n.Path, name)
			k.visitInside(inside, filepath.Join(n.to, name))
		}
	}
	return nil
}

func (k *keeper) visitInside(f effect.File, to string) {
	if k.stopsAtShare(f) {
		return
	}
	info, err := os.Lstat(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		k.miss(f, err)
	case !k.skip.matches(f, info.Mode().Type()):
		k.visit(node{f, to, info})
	}
}

func (k *keeper) link(n node) bool {
	if os.Link(n.Path, n.to) != nil {
		return false
	}
	k.record(n)
	return true
}

func (k *keeper) copyNow(n node) error {
	if err := k.copy(n.Path, n.to, n.info); err != nil {
		return err
	}
	k.remember(n.to, n.info)
	k.record(n)
	return nil
}

// record counts a file that is in the entry now.
func (k *keeper) record(n node) {
	const mostSummed = 64 << 20
	k.count++
	k.entry.Bytes += n.info.Size()
	k.used += files.Blocks(n.info)
	f := factOf(n.info)
	if n.Fate == effect.Overwritten {
		f.inode = files.IDOf(n.info).Number
	}
	if f.size >= 0 && k.summed+f.size <= mostSummed {
		f.sum, k.summed = checksum(n.to, f.size), k.summed+f.size
	}
	f.write(k.manifest, n.Path)
}

// These bound what is copied for a file that may well survive, since the command waits meanwhile.
const (
	mostCopiedInPlaceOfLinks = 64 << 20
	mostGuessed              = 256 << 20
	mostGuesses              = 10000
)

func (k *keeper) copyPending() {
	k.linkWhatIsSlowToCopy()
	if len(k.pending) == 0 {
		return
	}
	room, reason := files.Room(k.entry.folder), errDiskFull
	if k.store.MaxSize <= room {
		room, reason = k.store.MaxSize, errOverMaxSize
	}
	if k.tooLarge = k.harmOfCopying(room, reason); k.tooLarge != nil {
		return
	}
	// Guesses come last, in the order of their worth. Of the others, many small ones go before one large.
	slices.SortStableFunc(k.pending, func(a, b node) int { return cmp.Compare(a.urgency(), b.urgency()) })
	var guessed, guesses int64
	for _, n := range k.pending {
		size := files.Blocks(n.info)
		switch isGuess := n.Certainty == effect.Guessed; {
		case isGuess && (guessed+size > mostGuessed || guesses == mostGuesses):
			continue
		case size > room:
			k.miss(n.File, reason)
			continue
		case isGuess:
			guessed, guesses = guessed+size, guesses+1
		}
		err := k.copyNow(n)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && (!n.mayBeLinked() || !k.link(n)) {
			k.miss(n.File, err)
		}
		room -= size
	}
}

func (n node) urgency() int64 {
	if n.Certainty == effect.Guessed {
		return math.MaxInt64
	}
	return n.info.Size()
}

// linkWhatIsSlowToCopy settles for a hard link where a copy was only the cleaner way: for a
// file that may survive, or has other names. It does so at once if all of those go too.
func (k *keeper) linkWhatIsSlowToCopy() {
	doomedNames := map[files.ID]int{}
	for _, n := range k.pending {
		if n.isSurelyUnlinked() {
			doomedNames[files.IDOf(n.info)]++
		}
	}
	left := min(mostCopiedInPlaceOfLinks, k.store.MaxSize, files.Room(k.entry.folder))
	k.pending = slices.DeleteFunc(k.pending, func(n node) bool {
		if !n.mayBeLinked() || n.Certainty == effect.Guessed {
			return false
		}
		if size := files.Blocks(n.info); size <= left && doomedNames[files.IDOf(n.info)] < files.Links(n.info) {
			left -= size
			return false
		}
		return k.link(n)
	})
}

// harmOfCopying returns nil if all that would be lost for good fits into room.
func (k *keeper) harmOfCopying(room int64, reason error) *effect.Harm {
	var size int64
	var largest node
	for _, n := range k.pending {
		livesOn := n.Fate != effect.Overwritten && files.Links(n.info) > 1
		if n.Certainty == effect.Guessed || livesOn {
			continue
		}
		if size += files.Blocks(n.info); largest.info == nil || n.info.Size() > largest.info.Size() {
			largest = n
		}
	}
	// A disk that is full to the last block must not stop every deletion.
	const small = 1 << 20
	if !k.mayRefuse || size <= room || size <= min(small, k.store.MaxSize) {
		return nil
	}
	return &effect.Harm{
		What:  k.entry.Command,
		Loss:  "it would destroy " + names.Size(size) + ", " + names.Show(largest.Path) + " above all, of which no copy can be kept: " + reason.Error(),
		Paths: []string{largest.Path},
	}
}
