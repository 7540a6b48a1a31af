//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
)

func TestAWatchedFilesTextIsPrintedOnlyByItsPath(t *testing.T) {
	h := newHome(t)
	h.write(".ssh/config", "Host mine\n")
	h.write("work/install", "echo 'Host other' >~/.ssh/config\n")
	h.prints(h.typed("sh install"), "")
	step, path := h.steps()[0], h.path(".ssh/config")
	h.equal("the step's paths", strings.Join(step.Paths, " "), path)
	shows := func(text string, args ...string) bool {
		return strings.Contains(h.succeed(append([]string{"agentsh"}, args...)...), text)
	}
	if !shows("M ~/.ssh/config", "log") || !shows("M ~/.ssh/config", "show", step.ID) {
		t.Error("the log or the step does not name the file")
	}
	if shows("Host", "diff") || shows("Host", "show", step.ID) {
		t.Error("its text is printed unasked")
	}
	const change = "-Host mine\n+Host other"
	if !shows(change, "diff", path) || !shows(change, "show", step.ID, path) {
		t.Error("its text is not printed when it is asked for")
	}
	h.succeed("agentsh", "undo")
	h.equal("the file", h.read(".ssh/config"), "Host mine\n")
}

func TestAnAgentsSettingsComeBackAfterAChangeBetweenSteps(t *testing.T) {
	h := newHome(t)
	h.write(".claude/settings.json", "mine")
	h.prints(h.typed("true"), "")
	h.steps() // reading the log ends the step, if the process that waits for its shell has not yet
	h.write(".claude/settings.json", "{}")
	if log := h.succeed("agentsh", "log", "--all"); !strings.Contains(log, "(unknown)") {
		t.Errorf("the change is not shown as nobody's:\n%s", log)
	}
	h.succeed("agentsh", "undo", h.path(".claude/settings.json"))
	h.equal("the file", h.read(".claude/settings.json"), "mine")
}

func TestSetupsEditsAreNoChangeOfAWatchedFile(t *testing.T) {
	h := newHome(t)
	h.write(".zshrc", "alias mine=ls\n")
	h.prints(h.typed("true"), "")
	h.setup()
	if log := h.succeed("agentsh", "log", "--all"); strings.Contains(log, ".zshrc") {
		t.Errorf("the log has it:\n%s", log)
	}
}

func TestThePrivacyPageListsEveryWatchedFile(t *testing.T) {
	page, err := os.ReadFile("../docs/limits.md")
	check(err)
	dirs := places.Locate(proc.EnvOf("HOME=" + t.TempDir()))
	for _, path := range append(dirs.StartupAndConfig(), config.Load(dirs.Config).AgentsSettings(dirs)...) {
		if name := dirs.Abbreviate(path); !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/limits.md lacks %s", name)
		}
	}
}
