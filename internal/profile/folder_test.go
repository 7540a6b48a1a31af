package profile

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/scratch"
)

func TestTheLeadOfPathKeepsANewFolderInItsPlace(t *testing.T) {
	for changed, want := range map[string]string{
		"/venv /bin":      "",
		"/new /venv /bin": "/new",
		"/venv /new /bin": "/venv /new",
		"/venv /bin /new": "/venv /bin /new",
	} {
		changes := Setting("PATH", joinPath(strings.Fields(changed)))
		lead := changes.LeadOfPath(proc.EnvOf("PATH=" + joinPath([]string{"/venv", "/bin"})))
		scratch.Equal(t, changed, strings.Join(lead, " "), want)
	}
}
