//go:build unix

package profile

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func agentsEnv(start []string) []string {
	c, env := config.Load(""), proc.EnvOf(start...)
	const shims = "/h/agentsh/shims"
	e := Environment{Identity: Identify(c, detect.Verdict{Name: "test"}, places.Locate(env)), Install: Install{Shims: shims}}
	changes := e.Changes(env).Then(LeadWithShims(shims, env, ""))
	return changes.Apply(start)
}

func TestAPersonGetsBackWhatAnAgentsShellChanged(t *testing.T) {
	start := []string{"AGENT_DETECTED=false", "EDITOR=vim", "GIT_PAGER=cat", "HOME=/h", "PAGER=less", "PATH=/bin"}
	agents := agentsEnv(start)
	env := proc.EnvOf(agents...)
	scratch.Equal(t, "the agent's", env.Get("PAGER")+" "+env.Get("EDITOR")+" "+env.Get("PATH"), "cat /h/agentsh/shims/agentsh-editor /h/agentsh/shims:/bin")
	back := PersonsEnv(config.Load(""), detect.Verdict{}, env, nil)
	scratch.Equal(t, "the person's", fmt.Sprint(slices.Sorted(slices.Values(back.Apply(agents)))), fmt.Sprint(start))
	guarded := back.KeepingTheGuard("test")
	env = guarded.Over(env)
	scratch.Equal(t, "with the guard", env.Get("PAGER")+" "+env.Get("PATH"), "less /h/agentsh/shims:/bin")
}

func TestALoginShellKeepsTheOrderOfItsPath(t *testing.T) {
	for afterFiles, want := range map[string]string{
		"/usr/bin:/bin":            "/shims:/venv:/usr/bin:/bin",
		"/usr/bin:/bin:/venv":      "/shims:/venv:/usr/bin:/bin",
		"/new:/venv:/usr/bin:/bin": "/shims:/new:/venv:/usr/bin:/bin",
	} {
		env := proc.EnvOf("PATH=" + afterFiles)
		changes := LeadWithShims("/shims", env, "/venv:/usr/bin:/bin")
		scratch.Equal(t, afterFiles, changes.Over(env).Get("PATH"), want)
	}
}

func TestADefinitionThatAddsARuleStays(t *testing.T) {
	for _, c := range []struct {
		name, text        string
		isFunction, drops bool
	}{
		{"ls", "eza --icons", false, true},
		{"rm", "rm -i", false, true},
		{"rm", "trash-put", false, false},
		{"git", "hub", false, true},
		{"git", `command git "$@"`, true, false},
		{"cp", `command cp -v "$@"`, true, true},
		{"cp", `[ -e "$2" ] && return 1; command cp "$@"`, true, false},
	} {
		scratch.Equal(t, c.name+": "+c.text, Drops(c.name, c.text, c.isFunction), c.drops)
	}
}
