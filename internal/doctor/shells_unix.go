//go:build unix

package doctor

import (
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/agentsh/agentsh/shells"
)

const (
	asAgent = "AI_AGENT=agentsh-doctor"
	slow    = time.Second
	// onlyForPeople is the cure for anything in an rc file that gets in an agent's way.
	onlyForPeople = "run that line only when AGENT_DETECTED is not true, or set skip_rc = true in config.toml"
)

func (d *Doctor) checkShells() {
	for _, shell := range shells.Names() {
		if _, err := exec.LookPath(shell); err == nil {
			d.checkShell(shell)
		}
	}
}

func (d *Doctor) checkShell(shell string) {
	command := d.probeCommand(shell)
	env := cleanEnv(asAgent)
	if bashEnv := d.checkPerson(shell, command); bashEnv != "" {
		env = append(env, "BASH_ENV="+bashEnv)
	}
	if d.checkAgent(shell+" on a pty", env, shell, "-i", "-c", command) && !d.Hooks.Config.For("").KeepPrompt && !d.promptIsPlain(env, shell) {
		d.Report(Finding{shell + " on a pty", Warning, "the prompt is not plain", "load the theme only when AGENT_DETECTED is not true, or set skip_rc = true in config.toml"})
	}
	d.checkAgent(shell+" -c", env, shell, "-c", command)
	if rc := map[string]string{"zsh": `"${ZDOTDIR:-$HOME}/.zshrc"`, "bash": `"$HOME/.bashrc"`}[shell]; rc != "" {
		d.checkAgent(shell+" snapshot", env, shell, "-l", "-c", "test ! -r "+rc+" || . "+rc+"; "+command)
	}
}

// checkPerson returns the BASH_ENV that the person's shell hands to the agents started from it.
func (d *Doctor) checkPerson(shell, command string) string {
	check := shell + " for a person"
	switch o, err := d.probe(cleanEnv(), shell, "-i", "-c", command); {
	case err != nil:
		d.Report(Finding{check, Fault, err.Error(), "check that the shell starts"})
	case o.hung || o.replaced:
		// A person's rc file may ask or exec as it likes.
		d.Report(Finding{check, OK, "not examined, since the rc file waits or starts another program", ""})
		return d.Hooks.Install(d.Hooks.Config.For("").Reach).BashHook
	case o.Agent:
		d.Report(Finding{check, Fault, "a startup file exports an agent's marker (" + o.Reason + ")", "remove that export, or disable the agent's module in config.toml"})
		return o.BashEnv
	case o.Detected != "false":
		d.Report(Finding{check, Fault, "AGENT_DETECTED does not arrive", "run `agentsh setup`"})
	default:
		d.Report(Finding{check, OK, "AGENT_DETECTED=false", ""})
		return o.BashEnv
	}
	return ""
}

// checkAgent reports whether the shell got as far as the probe.
func (d *Doctor) checkAgent(check string, env []string, argv ...string) bool {
	o, err := d.probe(env, argv...)
	settings := d.Hooks.Config.For("")
	kept := " " + strings.Join(settings.Keep, " ") + " "
	fault := func(detail, cure string) { d.Report(Finding{check, Fault, detail, cure}) }
	switch {
	case err != nil:
		fault(err.Error(), "check that the shell starts")
		return false
	case o.replaced:
		fault("a startup file execs another program or exits, so the agent's command never runs", onlyForPeople)
		return false
	case o.hung:
		fault(fmt.Sprintf("a startup file asks a question or hangs: nothing ran within %v", d.Limit), onlyForPeople)
		return false
	case o.Detected != "true":
		fault("AGENT_DETECTED does not arrive: agentsh's line is missing, or stands below an early return", "run `agentsh setup`")
	case strings.Contains(o.rm, "alias") && !strings.Contains(kept, " rm "):
		fault("an alias for rm reaches the agent: it is defined after agentsh's last line", "run `agentsh setup`")
	case !o.Editor && !strings.Contains(kept, " GIT_EDITOR "):
		fault("GIT_EDITOR does not arrive, so `git commit` may wait", "run `agentsh setup`")
	default:
		guard := map[bool]string{true: ", the guard"}[strings.Contains(o.rm, "function")]
		d.Report(Finding{check, OK, fmt.Sprintf("AGENT_DETECTED=true, no alias for rm, no editor%s (%v)", guard, o.took.Round(time.Millisecond)), ""})
	}
	if o.noise != "" {
		d.Report(Finding{check, Warning, fmt.Sprintf("a startup file prints %d line(s), which the agent takes for its command's", strings.Count(o.noise, "\n")+1), onlyForPeople})
	}
	if o.took > slow {
		d.Report(Finding{check, Warning, fmt.Sprintf("the startup files are slow: %v", o.took.Round(100*time.Millisecond)), onlyForPeople})
	}
	return true
}
