//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
)

const (
	shelfInHome = ".local/state/agentsh/checkpoints/v1"
	// agentFunction lets a script run a line as an agent's command.
	agentFunction = `agent() { AI_AGENT=test bash -c 'eval "$(agentsh init bash)"; '"$1"; }` + "\n"
)

func TestTheRecipesOfTheDocsGetFilesOutOfTheStore(t *testing.T) {
	h := newHome(t)
	if files.ShareBlocks(h.write("file", "content"), h.path("clone")) {
		t.Skip("this file system clones, so nothing is cut into pieces")
	}
	h.succeed("sh", "-ec", agentFunction+`mkdir -p ~/shop/src; cd ~/shop
		echo precious >src/app.txt; seq 500000 >orders.db; agent ls`)
	h.eventually("the large file is in pieces", func() bool {
		return h.run("sh", "-c", "ls ~/"+shelfInHome+"/lists/*").code == 0
	})
	h.succeed("sh", "-ec", strings.Join(examples("store", "sh"), ""))
	h.holds(".", map[string]string{"app.txt": "precious\n", "orders.db": h.read("shop/orders.db")})
}

func TestAStoreThatTakesNoContentIsNotCalledWell(t *testing.T) {
	h := newHome(t)
	h.write("work/notes", "old\n")
	if user := unprivileged(); user != nil {
		h.succeed("chown", "-R", fmt.Sprint(user.Credential.Uid), h.dir)
	}
	run := func(script string) string {
		cmd := h.command("sh", "-c", agentFunction+script)
		cmd.SysProcAttr = unprivileged()
		return h.exec(cmd).stdout
	}
	run("agent ls; chmod 500 ~/" + shelfInHome + "/objects")
	t.Cleanup(func() { _ = os.Chmod(h.path(shelfInHome+"/objects"), 0o700) })
	log := run("echo by an edit tool >notes; agent 'echo changed >notes'; agentsh log -n 1")
	h.contains(log, "recorded)")
	h.lacks(log, "no change")
	h.contains(run("agentsh doctor | grep '^fault'"), "checkpoints/v1/objects")
}
