//go:build unix

package toolpath

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestMissingFoldersComeInThePersonsOrder(t *testing.T) {
	h := scratch.New(t, "mkdir -p a b c app/venv agentsh/shims")
	expand := strings.NewReplacer("~", h.Dir, "|", "\x00").Replace
	for _, c := range []struct{ name, note, other, path, want string }{
		{"first and last", "~|/usr/bin|-|~/a:~/b:/usr/bin:~/c|", "", "/usr/bin", "~/a:~/b:/usr/bin:~/c"},
		{"behind the agent's own", "~|/usr/bin|-|~/a:/usr/bin|", "", "/venv:/usr/bin", "/venv:~/a:/usr/bin"},
		{"before each follower", "~|/bin:/usr/bin|-|~/a:/bin:/usr/bin|", "", "/usr/bin:/bin", "~/a:/usr/bin:/bin"},
		{"none is moved", "~|/usr/bin|-|~/a:~/b:/usr/bin|", "", "/usr/bin:~/a", "~/b:/usr/bin:~/a"},
		{"inherited by the terminal", "~|~/a:/usr/bin|-|~/b:~/a:/usr/bin|", "", "/usr/bin", "~/b:/usr/bin"},
		{"inherited and added", "~|~/a:/usr/bin|-|~/a:~/a:/usr/bin|", "", "/usr/bin", "~/a:/usr/bin"},
		{"not for an agent", "~|/usr/bin|-|.:bin::~/gone:~/agentsh/shims:/usr/bin|", "", "/usr/bin", "/usr/bin"},
		{"a project's own", "~/app|/usr/bin|-|~/app/venv:~/a:/usr/bin|", "", "/usr/bin", "~/a:/usr/bin"},
		{"opened in the root", "/|/usr/bin|-|~/a:/usr/bin|", "", "/usr/bin", "~/a:/usr/bin"},
		{"cut short", "~|/usr/bin|-|~/a", "", "/usr/bin", "/usr/bin"},
		{"an inner shell's", "~|/usr/bin|-|~/a:/usr/bin|~|~/a:/usr/bin||~/b:~/a:/usr/bin|", "", "/usr/bin", "~/b:~/a:/usr/bin"},
		{"inherited by an inner shell", "~|~/a:/usr/bin||~/a:~/a:/usr/bin|", "", "/usr/bin", "/usr/bin"},
		{"a second shell", "~|/usr/bin|-|~/a:/usr/bin|", "~|/usr/bin|-|~/b:/usr/bin|", "/usr/bin", "~/a:/usr/bin:~/b"},
		{"only a second shell", "", "~|/usr/bin|-|~/b:/usr/bin|", "/usr/bin", "~/b:/usr/bin"},
	} {
		first, second := Read(h.Write("one", expand(c.note)), h.Dir), Read(h.Write("two", expand(c.other)), h.Dir)
		got := Fill(strings.Split(expand(c.path), ":"), first, second)
		scratch.Equal(t, c.name, strings.Join(got, ":"), expand(c.want))
	}
}
