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
	wish := Wish{Helpers: []string{"helper"}, Always: []string{"tool", "missing"}}
	dir, _, err := wish.Grant(h.Path("agentsh"), h.Path("bin/agentsh"), []string{h.Path("first")})
	scratch.Equal(t, "the error", err, nil)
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

func TestAnOptionalShimIsOnlyForThePathsThatHaveItsProgram(t *testing.T) {
	h, shared := linked(t)
	h.Write("venv/alembic", "#!/bin/sh\necho alembic\n")
	wish := Wish{Helpers: []string{"helper"}, Always: []string{"tool"}, Optional: []string{"alembic", "missing"}}
	grant := func(folder string) string {
		dir, _, _ := wish.Grant(h.Path("agentsh"), h.Path("bin/agentsh"), []string{h.Path("first"), h.Path(folder)})
		return dir
	}
	own := grant("venv")
	scratch.Equal(t, "the folder without it", grant("second"), shared)
	scratch.Equal(t, "its shims", h.Sh("ls "+shared), "helper\ntool\n")
	scratch.Equal(t, "the folder with it, again", grant("venv"), own)
	scratch.Equal(t, "its shims", h.Sh("ls "+own), "alembic\nhelper\ntool\n")
	RetireAll(h.Path("agentsh"))
	scratch.Equal(t, "what runs after retiring", h.Sh(own+"/alembic"), "alembic\n")
}
