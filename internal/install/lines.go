package install

import (
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/shells"
)

// lines returns the content of a file's block. It names the hook by its path,
// so it needs no PATH, and it is silent when the hook is gone or is not the
// user's own. Users keep these lines for years: the hook must go on taking them.
func (p *Planner) lines(file File, position string) []string {
	hook, source := p.hookWord(file.Shell), " agentsh-"+position
	var lines []string
	switch file.Shell {
	case "zsh":
		// The glob qualifiers ask for a plain file that only the user can write. zsh would read a .zwc in its place.
		test := `() { emulate -L zsh; set -- $1$~2; [[ -n $1 && ( ! -e $1.zwc || -f $1.zwc && -O $1.zwc ) ]]; } ` + hook + ` '(N-.U^IW)'`
		if !file.RC {
			test = `{ [[ -o interactive || -n ${ZSH_EXECUTION_STRING+c} ]] && ` + test + `; } 2>/dev/null`
		}
		lines = []string{"if " + test + "; then", "  . " + hook + source, "fi"}
	case "bash":
		// Other shells read .profile too.
		lines = []string{`if test -n "${BASH_VERSION-}" && test -f ` + hook + " -a -O " + hook + "; then", "  . " + hook + source, "fi"}
	case "fish":
		lines = []string{"if test -f " + hook + " -a -O " + hook, "    source " + hook + source, "end"}
	}
	switch {
	case !file.RC || position != top:
		return lines
	case file.Shell == "fish":
		return append(lines, `if test -n "$__agentsh_skip_rc"; return; end`)
	default:
		return append(lines, `if test -n "${__agentsh_skip_rc-}"; then return 0; fi`)
	}
}

// hookWord starts with $HOME where it can, so that dotfiles serve on other machines.
func (p *Planner) hookWord(shell string) string {
	path, quote := p.HookPath(shell), shells.Named(shell).Quote
	rest, inHome := strings.CutPrefix(path, filepath.Clean(p.Home)+"/")
	switch {
	case !inHome:
		return quote(path)
	case quote(rest) == "'"+rest+"'" && !strings.ContainsAny(rest, "$`\"!"):
		return `"$HOME/` + rest + `"`
	}
	return `"$HOME"/` + quote(rest)
}
