package install

import (
	"strings"
	"testing"
)

func FuzzBlocksComeOutAsTheyWentIn(f *testing.F) {
	for _, seed := range []string{"", "\n", "a", "a\n", "a\r\nb", "a\r", "a\nb\r", "#!/bin/sh", "#!/bin/sh\n", "#!/bin/sh\r\na", "\r\n\r", "\uFEFFa\n"} {
		f.Add(seed, 0)
	}
	f.Add("", 3)
	f.Fuzz(func(t *testing.T, original string, newFolders int) {
		if strings.Contains(original, ">>> agentsh") {
			return
		}
		from := origin{created: newFolders > 0, newFolders: max(newFolders, 0)}
		got, gotFrom, blocks, err := strip(dress(original, from, []string{"top"}, []string{"end"}))
		if err != nil || got != original || gotFrom != from || !blocks {
			t.Errorf("%q came back as %q, with %+v and %v", original, got, gotFrom, err)
		}
	})
}
