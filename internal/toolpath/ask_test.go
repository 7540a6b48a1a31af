//go:build unix

package toolpath

import (
	"slices"
	"testing"
)

func TestOnlyFoldersThatTheFileAddsAreGained(t *testing.T) {
	got := gained("/agentsh/shims:/home/me/.kit:./bin::/usr/bin/.:/venv/./bin:/home/me/.kit:/usr/bin")
	if want := []string{"/home/me/.kit", "/usr/bin"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFileGetsNothingOfAnAgentOrOfAnEarlierRun(t *testing.T) {
	got := plainEnvironment([]string{"HOME=/h", "PATH=/a:/b", "NVM_DIR=/n", "CURSOR_AGENT=1", "API_TOKEN=t", "XDG_DATA_HOME=/d"})
	if want := []string{"HOME=/h", "PATH=/a/.:/b/.", "XDG_DATA_HOME=/d"}; !slices.Equal(got[3:], want) {
		t.Errorf("got %q, want %q", got[3:], want)
	}
}
