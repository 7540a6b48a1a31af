//go:build unix && packages

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestInstallFromPackages(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	dist := h.path("dist")
	h.inRepository("env", "VERSION=1.2.3", "scripts/dist.sh", dist, runtime.GOOS+"/"+runtime.GOARCH, "windows/amd64")
	h.contains(h.succeed("sh", "-c", `cd "$0" && { sha256sum -c checksums.txt || shasum -a 256 -c checksums.txt; }`, dist), ".tar.gz: OK", ".zip: OK")
	h.contains(h.succeed("python3", "-m", "zipfile", "--list", dist+"/agentsh_1.2.3_windows_amd64.zip"), "\nagentsh.exe ", "docs/powershell.md")

	t.Run("archive", func(t *testing.T) {
		h := newHome(t).withoutAgentsh()
		unpacked := h.path("work/agentsh_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH)
		h.succeed("tar", "-xzf", filepath.Join(dist, filepath.Base(unpacked)+".tar.gz"))
		h.succeed(unpacked+"/install.sh", "--yes")
		h.succeed(unpacked+"/install.sh", "--yes")
		check(os.RemoveAll(unpacked))
		h.prints(h.run(h.path(".local/bin/agentsh"), "--version"), "agentsh 1.2.3\n")
		h.succeed("sh", "-c", "cd ~/.local/share/agentsh && ls bin/agentsh-update completions/_agentsh man/agentsh.1 plugin/conf.d/agentsh.fish")
		h.doesTheMainJob()
	})
	if runtime.GOOS != "linux" {
		return
	}
	t.Run("deb", func(t *testing.T) {
		h := newHome(t)
		deb, root := dist+"/agentsh_1.2.3_"+runtime.GOARCH+".deb", h.path("root")
		h.contains(h.succeed("dpkg-deb", "--contents", deb), "./usr/bin/agentsh-update", "man1/agentsh.1.gz", "vendor-completions/_agentsh",
			"bash-completion/completions/agentsh", "vendor_completions.d/agentsh.fish")
		h.succeed("dpkg-deb", "--extract", deb, root)
		h.rc("zsh", "source "+root+"/usr/share/agentsh/agentsh.plugin.zsh")
		h.withoutAgentsh().with(asAgent).open("zsh").requirePlain("zsh")
		h.succeed(root+"/usr/bin/agentsh", "setup", "--yes")
		h.withoutAgentsh().doesTheMainJob()
	})
}
