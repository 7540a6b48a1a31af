package checkpoint

import (
	"fmt"
	"os"

	"github.com/agentsh/agentsh/internal/files"
)

// The file freed has the hashes of the versions that have made room, so that they are not taken for damage.

func (sh shelf) freed() map[Hash]bool {
	const largest = 1 << 30
	text, _ := files.ReadUpTo(sh.path("freed"), largest)
	set := map[Hash]bool{}
	for _, h := range hashesIn(text) {
		set[h] = true
	}
	return set
}

func (inv *inventory) freedText(toFree map[Hash]Reason) (text []byte) {
	earlier := inv.shelf.freed()
	for h := range inv.needed {
		_, goes := toFree[h]
		isBack := inv.whole[h]+inv.lists[h] > 0
		isStillFreed := earlier[h] && !isBack
		if goes || isStillFreed {
			text = fmt.Appendln(text, h)
		}
	}
	return text
}

func (sh shelf) noteFreed(text []byte) (isNoted bool) {
	if len(text) == 0 {
		_ = os.Remove(sh.path("freed"))
		return true
	}
	return files.WriteCache(sh.path("freed"), text) == nil
}
