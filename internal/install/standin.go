package install

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bourne"
)

// A user may have a BASH_ENV of their own, and add lines to it by that name. Those must
// not land in the hook. So each such file gets a stand-in: a few lines that run it and the
// hook. What is added below them runs too, and moves to the user's file when a shell next starts.

const standInMark = "# agentsh stands in for your BASH_ENV, "

func standInText(own, hook string) string {
	return standInMark + strconv.Quote(own) + ". Lines that you add here run too, and will move there.\n" +
		envvar.OwnBashEnv + "=" + cmdline.Quote([]string{own}) + "\n. " + cmdline.Quote([]string{hook}) + "\n"
}

// standIn returns the value for the variable of r in env.
func (h Hooks) standIn(r profile.Reach, env proc.Env) string {
	own := env.Get(r.Variable)
	if strings.HasSuffix(own, r.Hook) {
		own = env.Get(r.Earlier)
	}
	if own == "" {
		return r.Value
	}
	sum := fnv.New64a()
	sum.Write([]byte(own))
	// It ends as the hook's path does, by which running shells know it for ours.
	path := filepath.Join(r.StandIns, fmt.Sprintf("%016x", sum.Sum64())) + r.Hook
	text := standInText(own, filepath.Join(h.Dirs.State, filepath.Base(r.Hook)))
	present, _ := files.Read(path)
	if _, err := os.Readlink(path); err == nil {
		present = nil // it has been retired
	}
	if string(present) != text {
		// Where the stand-in cannot be written, its lines must not be moved again and again.
		isWritable := files.MakePrivate(filepath.Dir(path)) == nil && files.MayWrite(filepath.Dir(path))
		if isWritable {
			_ = files.WriteCache(path, []byte(text+h.moveAdded(string(present), text, own)))
		}
	}
	if !files.Exists(path) {
		return r.Value
	}
	return bourne.Unexpanded(path)
}

// moveAdded appends to the user's own file the lines of a stand-in that are not ours.
// It returns those that it could not move.
func (h Hooks) moveAdded(present, ours, own string) (left string) {
	for line := range strings.Lines(present) {
		if !strings.Contains("\n"+ours, "\n"+line) || line == "\n" {
			left += line
		}
	}
	path := h.Dirs.Expand(own)
	if left == "" || !filepath.IsAbs(path) || strings.ContainsAny(path, "$`") {
		return left
	}
	before, err := files.ReadUpTo(path, maxStartupFile)
	if err != nil && files.Exists(path) {
		return left
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return left
	}
	defer file.Close()
	separator := ""
	if len(before) > 0 && before[len(before)-1] != '\n' {
		separator = "\n"
	}
	if _, err := file.WriteString(separator + left); err != nil {
		return left
	}
	return ""
}

// retireStandIns makes each one a link to the user's own file, for the shells that still name it.
func (h Hooks) retireStandIns() {
	for _, path := range places.Glob(h.Dirs.State, "env/*/agentsh/hook.bash") {
		present, _ := files.Read(path)
		quoted, _ := strconv.QuotedPrefix(strings.TrimPrefix(string(present), standInMark))
		own, err := strconv.Unquote(quoted)
		if err == nil && h.moveAdded(string(present), standInText(own, filepath.Join(h.Dirs.State, "hook.bash")), own) == "" {
			_ = files.Link(h.Dirs.Expand(own), path)
		}
	}
}
