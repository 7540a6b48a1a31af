package doctor

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells"
)

const (
	asAgent = "AI_AGENT=agentsh-doctor"
	slow    = time.Second
	// onlyForPeople is the cure for anything in an rc file that gets in an agent's way.
	onlyForPeople = "run that line only when AGENT_DETECTED is not true, or set skip_rc = true in config.toml"
)

// checkShells leaves out a shell that knows nothing of agentsh before setup: all that it would show follows from that.
func (d *Doctor) checkShells(isSetUp bool) {
	for _, shell := range shells.All() {
		_, err := exec.LookPath(shell.Name())
		if err == nil && shell.Starts(d.Binary) != nil && (isSetUp || d.Mentions(shell)) {
			d.checkShell(shell)
		}
	}
}

func (d *Doctor) checkShell(sh shells.Shell) {
	shell, starts := sh.Name(), sh.Starts(d.Binary)
	env := cleanEnv(asAgent)
	if bashEnv := d.checkPerson(shell, starts[0].Args); bashEnv != "" {
		env = append(env, "BASH_ENV="+bashEnv)
	}
	for i, start := range starts {
		check := shell + " " + start.Name
		o, ran := d.checkAgent(check, env, append([]string{shell}, start.Args...))
		if !ran || i > 0 {
			continue
		}
		if dropped := strings.Fields(o.dropped); len(dropped) > 0 {
			d.Report(Finding{check, OK, profile.DroppedNotice(dropped), ""})
		}
		if !d.Config.For("").KeepPrompt && !d.promptIsPlain(env, shell) {
			d.Report(Finding{check, Warning, "the prompt is not plain", "load the theme only when AGENT_DETECTED is not true, or set skip_rc = true in config.toml"})
		}
	}
}

// checkPerson returns the BASH_ENV that the person's shell hands to the agents started from it.
func (d *Doctor) checkPerson(shell string, args []string) string {
	check := shell + " for a person"
	switch o, err := d.probe(cleanEnv(), append([]string{shell}, args...)...); {
	case err != nil:
		d.Report(Finding{check, Fault, err.Error(), "check that the shell starts"})
	case o.hung || o.replaced:
		// A person's rc file may ask or exec as it likes.
		d.Report(Finding{check, OK, "not examined, since the rc file waits or starts another program", ""})
		if reach := d.Reach("", nil); len(reach) > 0 {
			return reach[0].Value
		}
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
func (d *Doctor) checkAgent(check string, env []string, argv []string) (o outcome, ran bool) {
	o, err := d.probe(env, argv...)
	kept := func(name string) bool { return slices.Contains(d.Config.For("").Keep, name) }
	_, aliasText, _ := strings.Cut(o.rm, "rm")
	fault := func(detail, cure string) { d.Report(Finding{check, Fault, detail, cure}) }
	switch {
	case err != nil:
		fault(err.Error(), "check that the shell starts")
		return o, false
	case o.replaced:
		fault("a startup file execs another program or exits, so the agent's command never runs", onlyForPeople)
		return o, false
	case o.hung:
		fault(fmt.Sprintf("a startup file asks a question or hangs: nothing ran within %v%s", d.Limit, d.slowLine(env, argv[0])), onlyForPeople)
		return o, false
	case o.Detected != "true":
		fault("AGENT_DETECTED does not arrive: agentsh's line is missing, or stands below an early return", "run `agentsh setup`")
	case profile.Drops("rm", strings.Replace(aliasText, "alias rm", "", 1), false) && !kept("rm"):
		fault("an alias for rm reaches the agent: it is defined after agentsh's last line", "run `agentsh setup`")
	case !o.Editor && !kept("GIT_EDITOR"):
		fault("GIT_EDITOR does not arrive, so `git commit` may wait", "run `agentsh setup`")
	case !o.Shims:
		fault("the shims do not lead PATH, so the guard may be passed over", "run `agentsh setup`")
	default:
		d.Report(Finding{check, OK, fmt.Sprintf("AGENT_DETECTED=true, no alias for rm, no editor, the guard (%v)", o.took.Round(time.Millisecond)), ""})
	}
	if o.noise != "" {
		d.reportNoise(check, o.noise)
	}
	if o.took > slow {
		d.Report(Finding{check, Warning, fmt.Sprintf("the startup files are slow: %v%s", o.took.Round(100*time.Millisecond), d.slowLine(env, argv[0])), onlyForPeople})
	}
	return o, true
}

// reportNoise tells what a startup file has printed from agentsh's own complaints.
func (d *Doctor) reportNoise(check, noise string) {
	var theirs []string
	escapes := regexp.MustCompile(`\x1b(\[[0-9;?]*[a-zA-Z]|\][^\a]*\a|[=>])|\r`)
	for line := range strings.Lines(escapes.ReplaceAllString(noise, "")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "agentsh:") || strings.Contains(line, "__agentsh") || strings.Contains(line, d.Dirs.State) {
			d.Report(Finding{check, Fault, fmt.Sprintf("agentsh itself prints %.200q", line), "do what that line says, or else run `agentsh setup`"})
		} else if line != "" {
			theirs = append(theirs, line)
		}
	}
	if theirs != nil {
		d.Report(Finding{check, Warning, fmt.Sprintf("a startup file prints %d line(s), which the agent takes for its command's: %.200q", len(theirs), theirs[0]), onlyForPeople})
	}
}
