//go:build unix

package patch

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestHowAChangeIsWritten(t *testing.T) {
	const header = "diff --git a/f b/f\n"
	for change, want := range map[string]string{
		"echo 2 >f":                header + "--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-1\n+2\n",
		"rm f":                     header + "deleted file mode 100644\n--- a/f\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-1\n",
		"chmod 755 f":              header + "old mode 100644\nnew mode 100755\n",
		"chmod 600 f":              "# M f (mode 644, now 600)\n",
		`printf 'a\0' >f`:          "# M f (binary)\n",
		"seq 1300000 >f":           "# M f (large)\n",
		"mkdir d":                  "# A d (folder)\n",
		`touch "$(printf '\033')"`: `diff --git "a/\033" "b/\033"` + "\nnew file mode 100644\n",
	} {
		t.Run(change, func(t *testing.T) {
			var text strings.Builder
			Write(&text, newFixture(t, "echo 1 >f; chmod 644 f").change(change).Each())
			scratch.Equal(t, "the patch", text.String(), want)
		})
	}
}
