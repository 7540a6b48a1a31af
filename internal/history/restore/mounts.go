package restore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// IsBehindMount reports whether the path lies in another mount than its version did. Nobody may touch it then.
func (it *Item) IsBehindMount(mounts files.Mounts) bool { return mounts.Between(it.Top, it.Path) != "" }

// mountInTheWay returns the one that the path lies in, or that would go with a folder at the path, or "".
func (p *planner) mountInTheWay(it *Item) string {
	if p.replacesNothing {
		return ""
	}
	if mount := p.mounts.Between(it.Top, it.Path); mount != "" {
		return mount
	}
	if it.Wanted.Kind != File {
		return ""
	}
	if inside := p.mounts.Inside(it.Path); len(inside) > 0 {
		return slices.Min(slices.Collect(maps.Keys(inside)))
	}
	return ""
}

func stopAt(mount string, it *Item) (Outcome, error) {
	why := fmt.Errorf("another file system is mounted at %s", names.Show(mount))
	if it.Wanted.Kind == Nothing {
		return LeftOut, why
	}
	return NotRecorded, why
}
