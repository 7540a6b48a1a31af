package detect

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/testcases"
)

type unsupported struct{ proc.Table }

func (unsupported) Process(int) (proc.Process, error) { return proc.Process{}, proc.ErrUnsupported }

func TestWhatIsUnclearIsFalse(t *testing.T) {
	withParent := func(parent int) proc.Table {
		table := testcases.Chain([]string{"sh", "-c", "x"})
		shell := table.Processes[2]
		shell.Parent = parent
		table.Processes[2] = shell
		return table
	}
	for reason, table := range map[string]proc.Table{
		"cannot read process 3: it has exited": withParent(3),
		"process 2 is its own ancestor":        withParent(2),
		"no more ancestors are visible":        withParent(0),
		"cannot examine stdout":                testcases.Chain([]string{"claude"}),
		"unsupported platform":                 unsupported{},
	} {
		w := &proc.World{Processes: table, Parent: 2}
		if got := DetectOutput(w, ChainOf(w, config.Load("").Catalog.Modules)); got.IsAgentOutput || !strings.HasPrefix(got.Reason, reason) {
			t.Errorf("got %+v, want the reason %q", got, reason)
		}
	}
}
