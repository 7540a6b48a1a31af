//go:build unix

package startup

import (
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/shells"
)

func agentsHome(t *testing.T, script string) *scratch.Home {
	h := scratch.New(t, script).Adopt()
	t.Chdir(h.Dir)
	t.Setenv(envvar.Mode, "agent")
	return h
}

// started goes through the start of a shell with these arguments, whose hook has been read at a place.
func started(h *scratch.Home, at Place, args ...string) (outcome, string) {
	r := Request{Shell: shells.Named(args[0]), At: at, ConfigDir: h.Path(".config/agentsh")}
	r.Hook = h.Path(".local/state/agentsh/hook." + args[0])
	s := newStart(LoadFrom(r.dirs()), r)
	s.process = &proc.Process{PID: os.Getppid(), Name: args[0], Exe: "/bin/" + args[0], Args: args}
	s.invoked = s.process.ShellInvocation()
	facts := s.gather(s.Verdict())
	// Neither the test's own stdin nor whatever runs it may count.
	facts.StdinIsTerminal = false
	facts.OnErrand, facts.TakesSnapshot = false, false
	facts.Agent.Module.Snapshot = ""
	plan := PlanFor(facts, s.command())
	done := s.act(plan)
	return done, plan.render(done)
}

func TestAnAgentsCommandGetsTheHookAndTheShims(t *testing.T) {
	h := agentsHome(t, "")
	t.Setenv("PATH", "/usr/bin:/bin")
	done, script := started(h, "", "bash", "-c", "make")
	env, shims := done.agent.Env.Over(os.LookupEnv), h.Path(".local/state/agentsh/shims")
	scratch.Equal(t, "PATH", env.Get("PATH"), shims+":"+os.Getenv("PATH"))
	scratch.Equal(t, "the shim of rm", files.Same(shims+"/rm", executable()), true)
	scratch.Equal(t, "the hook in BASH_ENV", files.Exists(env.Get("BASH_ENV")), true)
	scratch.Equal(t, "the verdict in the script", strings.Contains(script, "AGENT_DETECTED=true"), true)
}

func TestAPersonsCommandGetsTheHookAndNoShims(t *testing.T) {
	h := agentsHome(t, "")
	t.Setenv(envvar.Mode, "human")
	done, _ := started(h, "", "bash", "-c", "make")
	env := done.person.Env.Over(os.LookupEnv)
	scratch.Equal(t, "the verdict", env.Get(envvar.Detected), "false")
	scratch.Equal(t, "PATH", env.Get("PATH"), os.Getenv("PATH"))
	scratch.Equal(t, "the hook in BASH_ENV", files.Exists(env.Get("BASH_ENV")), true)
}

func TestAShellIsBareOnlyIfNothingHasShapedIt(t *testing.T) {
	h := agentsHome(t, "")
	done, _ := started(h, "", "bash", "-c", "make")
	scratch.Equal(t, "a plain shell", done.agent.IsBare, true)
	t.Setenv("CDPATH", "/")
	done, _ = started(h, "", "bash", "-c", "make")
	scratch.Equal(t, "one with CDPATH", done.agent.IsBare, false)
}

func TestALoginFileIsQuietedOnlyIfItPrintsAndCanBearThat(t *testing.T) {
	h := agentsHome(t, "")
	for own, want := range map[string]bool{"echo hello": true, "A=b": false, "echo hello; exec >log": false} {
		h.Write(".zprofile", own+"\n")
		done, _ := started(h, TopBlock, "zsh", "-lc", "make")
		scratch.Equal(t, own, done.agent.Arrival.QuietLogin, want)
	}
}

func TestAHomeThatCannotHoldHooksStillGetsTheVerdict(t *testing.T) {
	h := agentsHome(t, "touch .local; mkdir tmp")
	t.Setenv("TMPDIR", h.Path("tmp"))
	done, _ := started(h, "", "bash", "-c", "make")
	env := done.agent.Env.Over(os.LookupEnv)
	scratch.Equal(t, "the verdict", env.Get(envvar.Detected), "true")
	scratch.Equal(t, "BASH_ENV", env.Get("BASH_ENV"), "")
	scratch.Equal(t, "the shims lie in TMPDIR", files.Within(env.Get(envvar.Shims), h.Path("tmp")), true)
}

func TestAnAgentIsToldOfRulesThatCannotBeRead(t *testing.T) {
	h := agentsHome(t, "git init -q p; echo 'guard.deny = 1' >p/.agentsh.toml")
	t.Chdir(h.Path("p"))
	_, script := started(h, "", "bash", "-c", "make")
	scratch.Equal(t, "the warning", strings.Contains(script, "only the guard"), true)
}
