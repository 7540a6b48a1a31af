package names

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestShowQuotesAllThatIsNoPlainText(t *testing.T) {
	for name, want := range map[string]string{"a b": "a b", "é": "é", "a\nb": `"a\nb"`, "\x1b[2J": `"\x1b[2J"`, "\xff": `"\xff"`} {
		scratch.Equal(t, "Show", Show(name), want)
	}
}

func TestNamesAreComparedAsPeopleTypeThem(t *testing.T) {
	scratch.Equal(t, "Fold", Fold("Claude Code"), "claudecode")
	scratch.Equal(t, "FoldsTo", FoldsTo("NO_CLOBBER", "noclobber"), true)
	scratch.Fails(t, Unknown("pack", "dokcer", []string{"cloud", "docker"}), `did you mean "docker"?`)
	scratch.Equal(t, "Some", Some("file", []string{"a", "b"}), "2 files (a, b)")
}
