//go:build unix

package e2e

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestTheHistorysManual runs a script for each verb. Each starts in the project ~/shop, after `agentsh setup`.
func TestTheHistorysManual(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/history",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATH", binDir+":"+toolDir+":/usr/bin:/bin")
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("SHELL", "bash")
			env.Cd = filepath.Join(env.WorkDir, "shop")
			setup := exec.Command(filepath.Join(binDir, "agentsh"), "setup", "--yes")
			setup.Env = env.Vars
			return setup.Run()
		},
		Cmds: scriptCommands{"exits": exits, "agent": runAsAgent, "newest": noteNewestID},
	})
}

// agent LINE runs a line as an agent's command.
func runAsAgent(ts *testscript.TestScript, mustFail bool, args []string) {
	hook := filepath.Join(ts.Getenv("HOME"), ".local/state/agentsh/hook.bash")
	if err := ts.Exec("env", "AI_AGENT=test", "BASH_ENV="+hook, "bash", "-c", args[0]); (err != nil) != mustFail {
		ts.Fatalf("its error is %v", err)
	}
}

// newest step|entry NAME sets a variable to the first four characters of that id. It leaves stdout as it is.
func noteNewestID(ts *testscript.TestScript, _ bool, args []string) {
	log := exec.Command(filepath.Join(binDir, "agentsh"), "log", "--json")
	log.Dir = ts.MkAbs(".")
	log.Env = []string{"HOME=" + ts.Getenv("HOME"), "TMPDIR=" + ts.Getenv("TMPDIR")}
	out, err := log.Output()
	ts.Check(err)
	var lists map[string][]struct{ ID string }
	ts.Check(json.Unmarshal(out, &lists))
	list := lists[map[string]string{"step": "steps", "entry": "entries"}[args[0]]]
	if len(list) == 0 {
		ts.Fatalf("there is no %s", args[0])
	}
	ts.Setenv(args[1], list[0].ID[:4])
}
