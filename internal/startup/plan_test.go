package startup

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
	"github.com/agentsh/agentsh/shells"
)

// describe names all that a plan has switched on.
func describe(plan Plan) string {
	words := switchedOn(plan, "Problem", "LeadsAfterFiles", "Restart")
	switch {
	case plan.Exports != nil:
		for _, v := range plan.Exports.Set {
			words = append(words, v.Name+"="+v.Value)
		}
	case plan.Person != nil:
		words = append(words, "person")
		words = append(words, switchedOn(*plan.Person, "StaysGuarded")...)
		words = append(words, switchedOn(plan.Person.Profile, "ReadsNoRC", "AskPlugins")...)
	case plan.Agent != nil:
		a := plan.Agent
		words = append(words, switchedOn(*a, "FillsPath", "FillsFolder", "HidesBashEnv")...)
		words = append(words, switchedOn(*a, "FindsHazards", "FindsInput", "MayBeBare", "Relays")...)
		words = append(words, switchedOn(a.Profile, "PlainPrompt", "OnTerminal", "TakesSnapshot", "ReplaysSnapshot")...)
		words = append(words, switchedOn(a.Profile, "Replay")...)
		words = append(words, switchedOn(a.Profile.Arrival, "Returns", "QuietFile", "QuietLogin", "DropsOutput")...)
	}
	return strings.Join(words, " ")
}

func switchedOn(value any, fields ...string) (on []string) {
	for _, field := range fields {
		if !reflect.ValueOf(value).FieldByName(field).IsZero() {
			on = append(on, field)
		}
	}
	return on
}

// A change turns the facts of an agent's `bash -c` into those of another shell.
type change func(f *Facts)

func in(shell string) change        { return func(f *Facts) { f.Shell = shells.Named(shell) } }
func keeping(word string) change    { return func(f *Facts) { f.Agent.Keep = []string{word} } }
func having(entry string) change    { return func(f *Facts) { f.Env = proc.EnvOf(entry) } }
func rcThat(rc StartupFiles) change { return func(f *Facts) { f.At, f.RC = TopBlock, rc } }

func persons(f *Facts)      { f.IsAgent = false }
func forAFile(f *Facts)     { f.HasCommand, f.HasFile = false, true }
func login(f *Facts)        { f.Login = true }
func nested(f *Facts)       { f.InAgentsShell = true }
func wasAgents(f *Facts)    { f.WasAgents = true }
func asksAgain(f *Facts)    { f.AsksAgain = true }
func onErrand(f *Facts)     { f.OnErrand = true }
func supervises(f *Facts)   { f.Supervises = true }
func badSettings(f *Facts)  { f.Problem = errors.New("bad") }
func onTerminal(f *Facts)   { f.StdinIsTerminal = true }
func oneOutput(f *Facts)    { f.HasOneOutput = true }
func waitsForJobs(f *Facts) { f.Agent.Module.WaitsForJobs = true }
func belowHarness(f *Facts) { f.BelowItsHarness = true }
func hasSnapshots(f *Facts) { f.Agent.Module.Snapshot = "SNAPSHOT" }
func isRecorded(f *Facts)   { f.TakesSnapshot = true }
func withOption(f *Facts)   { f.Process.Args = []string{"sh", "-e", "-c", "true"} }

func atPrompt(f *Facts) {
	f.Caught, f.HasCommand = false, false
	f.SaysInteractive = true
}

func TestPlanFor(t *testing.T) {
	const plain = "FillsPath FillsFolder MayBeBare"
	const replaying = `. /state; eval 'make'; export -p >/state`
	noisy := rcThat(StartupFiles{First: "/rc", FirstActs: true, FirstCanBeQuiet: true})
	silent := rcThat(StartupFiles{First: "/rc"})
	shims := having("AGENTSH_SHIMS=/shims")
	for _, c := range []struct {
		name, line string
		changes    []change
		want       string
	}{
		{"a person's command", "", []change{persons}, "person ReadsNoRC AskPlugins"},
		{"a person's terminal", "", []change{persons, atPrompt, badSettings}, "Problem person AskPlugins"},
		{"agentsh off", "", []change{persons, wasAgents}, "person StaysGuarded ReadsNoRC AskPlugins"},
		{"a person's script", "", []change{persons, forAFile, badSettings}, ""},
		{"an agent's script", "", []change{forAFile}, "AGENT_DETECTED=true"},
		{"a person's hook", "", []change{onErrand}, "AGENT_DETECTED=true AGENTSH_ERRAND_PID=7"},
		{"a supervisor", "", []change{supervises}, "AGENT_DETECTED=true AI_AGENT=test"},
		{"make's shell", "", []change{nested, shims}, ""},
		{"a nested login", "", []change{nested, login, shims}, "PATH=/shims"},
		{"a nested login of zsh", "", []change{nested, login, shims, in("zsh")}, "LeadsAfterFiles"},
		{"a nested login with no shims", "", []change{nested, login, in("zsh")}, ""},

		{"an agent's command", "make", nil, plain},
		{"with bad settings", "make", []change{badSettings}, "Problem " + plain},
		{"with an option", "make", []change{withOption}, "FillsPath FillsFolder"},
		{"in a login shell", "make", []change{login}, "FillsPath FillsFolder FindsHazards"},
		{"after an exec", "make", []change{wasAgents}, "FillsFolder"},
		{"as an rc file begins", "make", []change{asksAgain, badSettings}, "FindsHazards"},
		{"on a terminal", "make", []change{onTerminal}, plain + " OnTerminal"},
		{"in fish", "make", []change{onTerminal, in("fish")}, "FillsPath FillsFolder FindsInput OnTerminal"},
		{"keeping stdin", "make", []change{onTerminal, in("fish"), keeping("stdin")},
			"FillsPath FillsFolder OnTerminal"},

		{"a snapshot", "", []change{hasSnapshots, isRecorded, login}, "FindsHazards TakesSnapshot"},
		{"after a snapshot", "make", []change{hasSnapshots}, plain + " ReplaysSnapshot"},
		{"Codex's snapshot", `[ "$BASH_ENV" ] || . "$HOME/.bashrc"`, nil,
			"FillsPath FillsFolder HidesBashEnv MayBeBare"},
		{"the first exports", "export -p", []change{login}, "FillsPath FindsHazards"},
		{"replayed exports", replaying, nil, "FillsPath MayBeBare Replay"},

		{"a job", "serve &", nil, plain},
		{"a job that is waited for", "serve &", []change{waitsForJobs}, plain + " Relays"},
		{"keeping jobs", "serve &", []change{waitsForJobs, keeping("jobs")}, plain},
		{"no job", "make && make test", []change{waitsForJobs}, plain},
		{"a job and an exec", "serve & exec make", []change{waitsForJobs}, plain},
		{"the same below the harness", "serve & exec make", []change{waitsForJobs, belowHarness}, plain + " Relays"},

		{"a silent file", "make", []change{silent}, "FillsPath FillsFolder FindsHazards MayBeBare"},
		{"a noisy file", "make", []change{noisy, login, oneOutput},
			"FillsPath FillsFolder FindsHazards Returns QuietFile DropsOutput"},
		{"keeping its output", "make", []change{noisy, login, keeping("rc_output")},
			"FillsPath FillsFolder FindsHazards Returns"},
		{"keeping its cd", "make", []change{noisy, login, keeping("rc_cd")},
			"FillsPath FillsFolder FindsHazards QuietFile"},
		{"keeping all of it", "make", []change{noisy, login, keeping("rc")}, "FillsPath FillsFolder FindsHazards"},
		{"an agent's terminal", "", []change{atPrompt, silent}, "FindsHazards PlainPrompt OnTerminal Returns"},
		{"one in HOME", "", []change{atPrompt, rcThat(StartupFiles{First: "/rc", InNoProject: true})},
			"FindsHazards PlainPrompt OnTerminal"},

		{"bash's status in zsh", "status=1", []change{in("zsh"), silent, badSettings}, "Restart"},
		{"zsh's own path", "path=(a b)", []change{in("zsh"), silent}, "FillsPath FillsFolder FindsHazards MayBeBare"},
		{"status after the files", "status=1", []change{in("zsh")}, plain},
	} {
		f := Facts{
			Traits:  Traits{IsAgent: true, Caught: true, HasCommand: true},
			Shell:   shells.Named("bash"),
			Process: &proc.Process{PID: 7, Exe: "/bin/sh", Args: []string{"sh", "-c", c.line}},
			Env:     proc.EnvOf(),
			Verdict: detect.Verdict{Name: "test"},
			Config:  &config.Config{},
			ByHook:  true,
		}
		for _, change := range c.changes {
			change(&f)
		}
		scratch.Equal(t, c.name, describe(PlanFor(f, cmdline.Line{Text: c.line})), c.want)
	}
}
