package toolpath

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/envvar"
	"github.com/agentsh/agentsh/internal/launch"
	"github.com/agentsh/agentsh/internal/shimdir"
)

// limit is how long an rc file may hold up the command that learns from it.
const limit = 10 * time.Second

// mark ends each folder that the shell starts with. It is the same folder, but a file that adds
// one only if it is missing adds it all the same. So the answer holds for any PATH.
const mark = "/."

// ask runs an interactive shell, with no terminal, and returns its rc file and the folders that it has gained.
func (l learner) ask() (rc string, folders []string) {
	// A pipe would stay open in whatever the rc file starts.
	answer := l.path() + ".answer"
	defer os.Remove(answer)
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, l.name, "-i", "-c", l.shell.TellPath(answer))
	cmd.Dir, cmd.Env = l.dirs.Home, plainEnvironment(os.Environ())
	_ = launch.RunApart(cmd)
	text, _ := os.ReadFile(answer)
	rc, path, _ := strings.Cut(string(text), "\x00")
	return rc, gained(path)
}

// plainEnvironment is that of a new terminal. What an earlier run of the file has exported may make it skip a
// part. The shell is an agent's, so that the file can neither ask nor start another shell.
func plainEnvironment(environ []string) []string {
	plain := []string{"TERM=xterm", "HISTFILE=/dev/null", envvar.Mode + "=agent"}
	// With no SSH_AUTH_SOCK, many files would start an ssh-agent.
	kept := strings.Fields("HOME USER LOGNAME SHELL LANG TMPDIR ZDOTDIR SSH_AUTH_SOCK SSH_AGENT_PID")
	for _, entry := range environ {
		switch name, value, _ := strings.Cut(entry, "="); {
		case name == "PATH":
			plain = append(plain, "PATH="+strings.ReplaceAll(value, ":", mark+":")+mark)
		case slices.Contains(kept, name), strings.HasPrefix(name, "XDG_"):
			plain = append(plain, entry)
		}
	}
	return plain
}

// gained leaves out a relative folder, by which a project could bring its own programs.
func gained(path string) (folders []string) {
	for _, folder := range filepath.SplitList(path) {
		isNew := filepath.IsAbs(folder) && !strings.Contains(folder+"/", mark+"/")
		if isNew && !shimdir.Is(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
