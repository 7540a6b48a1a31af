//go:build unix

package shimdir

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func linked(t *testing.T) (h *scratch.Home, dir string) {
	h = scratch.New(t, "").Adopt()
	for _, name := range []string{"bin/agentsh", "first/tool", "second/tool"} {
		h.Write(name, "#!/bin/sh\necho "+name+"\n")
	}
	dir = In(h.Path("agentsh"))
	scratch.Equal(t, "the error", Link(dir, h.Path("bin/agentsh"), []string{"helper"}, []string{"tool", "missing"}, []string{h.Path("first")}), nil)
	return h, dir
}

func TestOnlyAnInstalledProgramGetsAShim(t *testing.T) {
	h, _ := linked(t)
	scratch.Equal(t, "the shims", h.Sh("ls agentsh/shims"), "helper\ntool\n")
}

func TestAShimFindsItsProgramUnderAnyPath(t *testing.T) {
	h, dir := linked(t)
	for _, c := range []struct{ argv0, path, want string }{
		{"tool", dir + ":" + h.Path("second"), "second/tool"},
		{"tool", h.Path("first") + ":" + dir + ":" + h.Path("second"), "second/tool"},
		{Path(dir, "tool"), "", "first/tool"},
		{Path(dir, "tool"), dir, "first/tool"},
		{Path(dir, "tool"), h.Path("second"), "first/tool"},
	} {
		t.Setenv("PATH", c.path)
		program, _ := Call{Argv0: c.argv0}.Next(func(int) bool { return false })
		scratch.Equal(t, c.argv0+" under "+c.path, program, h.Path(c.want))
	}
}

func TestARecordedPathWorksAfterRetiring(t *testing.T) {
	h, dir := linked(t)
	Retire(dir)
	scratch.Equal(t, "what runs", h.Sh("agentsh/shims/tool; ls agentsh/shims"), "first/tool\ntool\n")
}
