//go:build unix

package doctor

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/terminal"
	"github.com/agentsh/agentsh/internal/ui/names"
	"github.com/agentsh/agentsh/shells"
)

// slowLine returns "; most of it at FILE:LINE", or "" if the shell cannot tell. The
// time of a function or another file counts for the line of the user's that led there.
func (d *Doctor) slowLine(env []string, shell string) string {
	tracer, traces := shells.Named(shell).(shells.Bourne)
	reader, writer, err := os.Pipe()
	if !traces || err != nil {
		return ""
	}
	defer reader.Close()
	cmd := exec.Command(shell, tracer.Trace()...)
	cmd.Env, cmd.Dir, cmd.Stderr = env, d.Dirs.Home, writer
	session, err := terminal.Start(cmd)
	if _ = writer.Close(); err != nil {
		return ""
	}
	defer session.Close()
	var own []string
	for _, file := range d.StartupFiles() {
		own = append(own, file.Path)
	}
	_ = reader.SetReadDeadline(time.Now().Add(d.Limit))
	// The rest of a traced line holds values, and is not looked at.
	mark := regexp.MustCompile(`agentsh-trace:(\d+):([^>]*)>`)
	spent, slowest, current, since := map[string]time.Duration{}, "", "", time.Now()
	for lines := bufio.NewReader(reader); err == nil; since = time.Now() {
		var line string
		line, err = lines.ReadString('\n')
		if spent[current] += time.Since(since); current != "" && (slowest == "" || spent[current] > spent[slowest]) {
			slowest = current
		}
		if m := mark.FindStringSubmatch(line); m != nil && slices.Contains(own, m[2]) {
			current = names.Show(m[2]) + ":" + m[1]
		}
	}
	if slowest == "" {
		return ""
	}
	return fmt.Sprintf("; most of it at %s", slowest)
}
