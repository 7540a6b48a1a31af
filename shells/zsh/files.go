package zsh

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// StartupFiles lists .zshenv, the only file that `zsh -c` reads, and .zshrc.
func (Shell) StartupFiles(dirs places.Dirs) []script.File {
	dir, inHome := dotDir(dirs.Home), filepath.Join(dirs.Home, ".zshenv")
	return []script.File{
		// A login reads this one even if it goes on to set ZDOTDIR; nested shells read the next.
		{Path: inHome, Unused: dir != filepath.Clean(dirs.Home) && !files.Exists(inHome)},
		{Path: filepath.Join(dir, ".zshenv")},
		{Path: filepath.Join(dir, ".zshrc"), RC: true},
		{Path: filepath.Join(dirs.Home, ".zshrc"), Unused: true},
	}
}

// Reads lists the files that zsh may run.
func (Shell) Reads(dirs places.Dirs) (folder string, paths []string) {
	folder = cmp.Or(os.Getenv("ZDOTDIR"), dirs.Home)
	for _, name := range []string{".zshenv", ".zprofile", ".zshrc", ".zlogin"} {
		paths = append(paths, filepath.Join(folder, name))
	}
	return folder, paths
}

// FilesAtStart returns .zshenv, and the two login files.
func (s Shell) FilesAtStart(dirs places.Dirs, isLogin, _ bool) (first string, login []string) {
	folder, _ := s.Reads(dirs)
	if isLogin {
		login = []string{filepath.Join(folder, ".zprofile"), filepath.Join(folder, ".zlogin")}
	}
	return filepath.Join(folder, ".zshenv"), login
}

// Shapers names .zshenv, and the system's in both of its usual places.
func (s Shell) Shapers(dirs places.Dirs) (variables, paths []string) {
	own, _ := s.FilesAtStart(dirs, false, false)
	return []string{"CDPATH="}, []string{own, "/etc/zshenv", "/etc/zsh/zshenv"}
}

// leaveFile acts at the file's next command. In this trap, err_exit skips that one.
const leaveFile = `\builtin trap 'if [[ ${ZSH_EVAL_CONTEXT//filecode/file} == file:trap ]]; then
\builtin trap - DEBUG; __agentsh_await_command; \builtin setopt err_exit; \builtin return 0
fi' DEBUG`

// RunQuietly checks that zsh itself is reading the file, and that no file of the system's has moved ZDOTDIR.
func (Shell) RunQuietly(p *proc.Process, a profile.Arrival) string {
	isInIt := `[[ ${ZSH_EVAL_CONTEXT//filecode/file} == file:file:eval && ${ZDOTDIR:-$HOME}/.zshenv -ef ` + bourne.Quote(a.QuietFile) + ` ]]`
	return dialect().RunQuietly(p, a, isInIt, leaveFile)
}

// rcFile is a word for .zshrc.
const rcFile = `"${ZDOTDIR:-$HOME}/.zshrc"`

// Trace leaves out the system's files.
func (Shell) Trace() []string {
	return []string{"-f", "-i", "-c", `PS4='+agentsh-trace:%I:%x>'; set -x; source ${ZDOTDIR:-$HOME}/.zshenv; source ${ZDOTDIR:-$HOME}/.zshrc`}
}

// dotDir returns ZDOTDIR. It is often set by a .zshenv and not exported, and
// then only zsh can tell.
func dotDir(home string) string {
	dir := os.Getenv("ZDOTDIR")
	if dir == "" {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		ask := exec.CommandContext(ctx, "zsh", "-c", `builtin print -rn -- $'\0'"${ZDOTDIR-}"$'\0'`)
		ask.Env, ask.Dir, ask.WaitDelay = append(os.Environ(), "AGENTSH_MODE=human"), home, time.Second
		out, _ := ask.Output()
		if parts := strings.Split(string(out), "\x00"); len(parts) > 2 {
			dir = parts[len(parts)-2]
		}
	}
	if !filepath.IsAbs(dir) {
		dir = home
	}
	return filepath.Clean(dir)
}

// Only glob qualifiers can read a file's mode, and they need zsh's own options.
// zsh would read a .zwc in the hook's place. The redirection keeps the test out of `zsh -x`.
const block = `# Load the hook, if it is there and only you can change it.
if () {
  \builtin emulate -L zsh
  argv=($1$~2)
  [[ -n $1 && ( ! -e $1.zwc || -f $1.zwc && -O $1.zwc ) ]]
} @HOOK@ '(N-.U^IW)'; then
  \builtin source @HOOK@ @AT@
fi
if [[ -n ${__agentsh_skip_rc-} ]]; then \builtin return 0; fi
`

const releasedBlock = `if () { emulate -L zsh; set -- $1$~2; [[ -n $1 && ( ! -e $1.zwc || -f $1.zwc && -O $1.zwc ) ]]; } @HOOK@ '(N-.U^IW)'; then
  . @HOOK@ @AT@
fi
if test -n "${__agentsh_skip_rc-}"; then return 0; fi
`

// Lines returns the forms of a block. Scripts read .zshenv too, and pass over its blocks.
func (Shell) Lines(b script.Block) [][]string {
	if b.RC {
		return b.Lines(bourne.Quote, block, releasedBlock)
	}
	const hasNoScript = "-o interactive || -z ${ZSH_SCRIPT+s}"
	const releasedTest = "-o interactive || -n ${ZSH_EXECUTION_STRING+c}"
	return b.Lines(bourne.Quote, onlyIf(hasNoScript, block), onlyIf(releasedTest, block), onlyIf(releasedTest, releasedBlock))
}

func onlyIf(test, form string) string {
	return strings.NewReplacer("if () {", "if { [[ "+test+" ]] && () {", "'; then", "'; } 2>/dev/null; then").Replace(form)
}

// Compiled returns the file that zsh reads in the hook's place, unless that is
// older or comes from another version of zsh.
func (Shell) Compiled(hook string) string { return hook + ".zwc" }

// Compile spares each zsh the parsing of its hook. It works on a copy
// in a folder of its own, since zsh writes its output in place.
func (Shell) Compile(path string, text []byte) ([]byte, error) {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".compile")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	name := filepath.Base(path)
	if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	// Only as sh does zsh leave out /etc/zshenv.
	cmd := exec.CommandContext(ctx, "zsh", "--emulate", "sh", "-fc", `emulate -R zsh && zcompile -UR "$0"`, name)
	cmd.Dir, cmd.Env = dir, []string{}
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, name+".zwc"))
}
