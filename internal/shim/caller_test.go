package shim

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestALauncherThatNoListHasSpellsOutItsCommand(t *testing.T) {
	c := cmdline.Command{Argv: []string{"rm", "-rf", "a"}}
	for line, want := range map[string]bool{
		"retry 3 rm -rf a":               true,
		"retry 3 /bin/rm -rf a":          true,
		"make clean":                     false,
		"git submodule foreach rm -rf a": false,
	} {
		args := strings.Fields(line)
		scratch.Equal(t, line, spellsOut(&proc.Process{Name: args[0], Args: args}, c), want)
	}
}
