//go:build unix

package shim

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

func admit(h *scratch.Home, caller detect.Caller, line string) error {
	_, err := Admit(startup.Load(), "test", caller, cmdline.Command{Dir: h.Dir, Argv: strings.Fields(line)})
	return err
}

func TestARefusalIsLoggedAndAnApprovalLiftsItOnce(t *testing.T) {
	h := scratch.New(t, "mkdir Documents; echo 1 >Documents/a").Adopt()
	err := admit(h, detect.Agent, "rm -rf Documents")
	refusal, _ := startup.Load().History().Entries.NewestRefusal()
	scratch.Fails(t, err, "refused `rm -r`", "agentsh allow "+refusal.ID)
	scratch.Equal(t, "what a person is shown", refusal.Words, "rm -rf Documents")
	scratch.Equal(t, "the error of approving", refusal.Approve(), nil)
	scratch.Equal(t, "the approved command", admit(h, detect.Agent, "rm -rf Documents"), nil)
	t.Setenv(envvar.Judged, "")
	scratch.Equal(t, "the code the second time", exit.Of(admit(h, detect.Agent, "rm -rf Documents")).Code, exit.Refused)
}

func TestOnlyTheAgentsOwnLossIsRefusedForItsSize(t *testing.T) {
	h := scratch.New(t, "head -c 3000000 /dev/urandom >big; echo 1 >small").Adopt()
	h.Write(".config/agentsh/config.toml", "undo.max_size = '1MB'")
	scratch.Fails(t, admit(h, detect.Agent, "cp small big"), "max_size", "agentsh allow")
	scratch.Equal(t, "a script's command", admit(h, detect.Script, "cp small big"), nil)
	scratch.Equal(t, "a deletion that needs no copy", admit(h, detect.Agent, "rm big"), nil)
}
