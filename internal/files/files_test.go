//go:build unix

package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestDecodeGivesOneTextHoweverAFileWasSaved(t *testing.T) {
	for saved, want := range map[string]string{
		"a\nb": "a\nb", "a\r\nb": "a\nb", "a\rb": "a\nb", "\uFEFFa": "a", "\xff\xfea\x00\xe9\x00": "aé", "\xfe\xff\x00a": "a", "a\x00b\x00": "ab", "# caf\xe9\na": "# caf\uFFFD\na",
	} {
		scratch.Equal(t, strconv.Quote(saved), string(Decode([]byte(saved))), want)
	}
}

func TestReadNamesWhatIsNoFileAndNeverWaits(t *testing.T) {
	h := scratch.New(t, "mkfifo pipe; mkdir folder; ln -s nowhere link; head -c 1048577 /dev/zero >large")
	for name, cause := range map[string]string{"pipe": "is a pipe", "folder": "is a directory", "link": "is a link to nowhere", "large": "more than the limit"} {
		_, err := Read(h.Path(name))
		scratch.Fails(t, err, h.Path(name), cause)
		scratch.Equal(t, "whether "+name+" counts as absent", errors.Is(err, fs.ErrNotExist), false)
	}
}

func TestRewriteKeepsLinksAndTheMode(t *testing.T) {
	h := scratch.New(t, "echo a long first text >rc; chmod 640 rc; ln rc twin; ln -s rc link")
	scratch.Equal(t, "the error", Rewrite(h.Path("link"), []byte("short")), nil)
	scratch.Equal(t, "the names", h.Sh("cat twin; readlink link; ls -l rc | cut -c1-10; ls -A"), "shortrc\n-rw-r-----\n.gitconfig\nlink\nrc\ntwin\n")
}

func TestCloneKeepsHoles(t *testing.T) {
	h := scratch.New(t, "echo start >sparse; echo end | dd of=sparse bs=1 seek=50000000 conv=notrunc 2>/dev/null")
	scratch.Equal(t, "the error", Clone(h.Path("sparse"), h.Path("copy")), nil)
	h.Sh("cmp sparse copy")
	if info, _ := os.Stat(h.Path("copy")); Blocks(info) > 1<<20 {
		t.Errorf("the copy takes %d bytes", Blocks(info))
	}
}

func TestWritingBackNeverGoesThroughALink(t *testing.T) {
	h := scratch.New(t, "mkdir outside; echo theirs >outside/f; ln -s outside/f file")
	scratch.Equal(t, "the error", Replace(h.Path("file"), func(temp string) error { return os.WriteFile(temp, []byte("ours\n"), 0o600) }), nil)
	scratch.Equal(t, "the files", h.Sh("ls outside; cat outside/f file"), "f\ntheirs\nours\n")
}

func TestRemoveTreePassesReadOnlyFoldersAndKeepsItsDeadline(t *testing.T) {
	h := scratch.New(t, "mkdir -p tree/a outside; touch tree/a/f outside/f; ln -s ../outside tree/link; chmod 500 tree/a")
	scratch.Equal(t, "whether it finished too late", RemoveTree(h.Path("tree"), time.Unix(1, 0)), false)
	scratch.Equal(t, "whether it finished", RemoveTree(h.Path("tree"), time.Time{}), true)
	scratch.Equal(t, "what is left", h.Sh("ls . outside"), ".:\noutside\n\noutside:\nf\n")
}

func TestWithin(t *testing.T) {
	for pair, want := range map[[2]string]bool{{"/a/b", "/a"}: true, {"/a", "/a"}: true, {"/a", "/"}: true, {"/ab", "/a"}: false, {"/a", ""}: false} {
		scratch.Equal(t, fmt.Sprint(pair), Within(pair[0], pair[1]), want)
	}
}
