//go:build unix

package doctor

import (
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/terminal"
)

func (d *Doctor) start(env []string, argv ...string) (*terminal.Terminal, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = env, d.Dirs.Home
	return terminal.Start(cmd)
}

// probe runs a shell that ends in the probe's command. It types nothing: the
// rc file may have asked a question, or attached to the user's tmux.
func (d *Doctor) probe(env []string, argv ...string) (o outcome, err error) {
	started := time.Now()
	shell, err := d.start(env, argv...)
	if err != nil {
		return o, err
	}
	defer shell.Close()
	o.noise, err = shell.Until(beginMark, d.Limit)
	o.took, o.noise = time.Since(started), strings.TrimSpace(strings.TrimSuffix(o.noise, beginMark))
	if err != nil {
		now, gone := proc.System().Process(shell.Cmd.Process.Pid)
		o.replaced = errors.Is(err, terminal.ErrEnded) || gone != nil || !slices.Equal(now.Args, argv)
		o.hung = !o.replaced
		return o, nil
	}
	text, _ := shell.Until(endMark, d.Limit)
	err = o.read(text)
	return o, err
}

// promptIsPlain types into an agent's shell, and looks at the prompt between two commands.
func (d *Doctor) promptIsPlain(env []string, shell string) bool {
	session, err := d.start(env, shell, "-i")
	if err != nil {
		return false
	}
	defer session.Close()
	between := ""
	for range 3 {
		session.Type(" echo agentsh-''end\n")
		if between, err = session.Until(endMark, d.Limit); err != nil {
			return false
		}
	}
	// Colours and titles; not the marks of a terminal's shell integration.
	return !regexp.MustCompile(`\x1b(\[(\d+;)?(3[1-8]|9\d)[;m]|\][02];)`).MatchString(between)
}
