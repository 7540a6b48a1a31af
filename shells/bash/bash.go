// Package bash is the shell bash, 3.2 and later.
package bash

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/envvar"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/bourne"
	"github.com/agentsh/agentsh/shells/internal/script"
)

var (
	//go:embed hook.bash
	hook string
	//go:embed bare.bash
	bare string
	//go:embed core.bash
	core string
	//go:embed note.bash
	note string
	//go:embed start.bash
	start string
	//go:embed agent.bash
	agent string
	//go:embed input.bash
	input string
	//go:embed startup.bash
	startup string
	//go:embed record.bash
	record string
	//go:embed prompt.bash
	prompt string
	//go:embed completion.bash
	completion string
)

// options are what an agent's shell gets, as arguments of shopt. checkhash lets
// bash find the real program once a shim is gone.
var options = []string{
	"-uo noclobber", "-uo histexpand", "-u failglob", "-u cdspell", "-u cdable_vars", "-s interactive_comments", "-s checkhash",
}

// defaults are the other options that change what a command line means. extglob is not among them:
// it gives a meaning only to what is otherwise a syntax error, and functions cannot do without it.
var defaults = []string{
	"-u autocd", "-u dotglob", "-u nullglob", "-u globstar", "-u lastpipe", "-u nocaseglob", "-u nocasematch", "-u xpg_echo", "-u shift_verbose",
	"-s sourcepath", "-uo noglob", "-uo keyword", "-uo physical", "-so braceexpand",
}

// Shell is bash.
type Shell struct{ bourne.Base }

func dialect() bourne.Dialect {
	return bourne.NewDialect("bash", "", func(command string) string { return command + " 2>/dev/null || \\builtin true\n" })
}

// Name returns "bash".
func (Shell) Name() string { return "bash" }

// Exports renders changes to the environment.
func (Shell) Exports(c profile.Changes) string { return dialect().Exports(c) }

// Person renders a person's script.
func (Shell) Person(p *profile.Person) string { return dialect().Person(p) }

// Hook renders the hook.
func (Shell) Hook(h *profile.Hook) string {
	return dialect().Hook(h, bourne.HookParts{Opening: hook, WhenToNote: note, IsLogin: `\builtin shopt -q login_shell`, RCFile: rcFile})
}

// Agent renders an agent's script.
func (Shell) Agent(a *profile.Agent) string {
	d := dialect()
	v := d.AgentValues(a)
	if a.IsBare {
		v["CHECKS_HASH"] = script.Flag(!a.KeepsOption("checkhash"))
		return d.Bare(a, v, core+bare)
	}
	isKept := func(option string) bool { return a.KeepsOption(option[strings.IndexByte(option, ' ')+1:]) }
	for name, list := range map[string][]string{"OPTIONS": options, "DEFAULTS": defaults} {
		v[name] = d.Words(slices.DeleteFunc(slices.Clone(list), isKept))
	}
	readsRC := !a.ReadsNoRC || a.InBlock
	v["AT"] = script.Either(a.InBlock, "agentsh-top", "''")
	v["DROP_LINE"] = d.Quote(" - " + strings.Join(a.Dropped(), " ") + " ")
	// Anything else reaches PS1 through a variable, which bash expands only once.
	v["PROMPT_IS_LITERAL"] = script.Flag(!strings.ContainsAny(strings.ReplaceAll(a.Prompt, "$ ", ""), "$`\\!"))
	frame := func(functions string) []string {
		before, after, _ := strings.Cut(start, "@FUNCTIONS@")
		return []string{v.Render(before), functions, v.Render(after)}
	}
	return d.Agent(a, v, frame, bourne.Parts{Core: core, Always: agent, Input: input, Startup: startup, Record: record, Prompt: prompt}, readsRC)
}

// AskForRelay renders the call that starts a relay.
func (Shell) AskForRelay(binary string) string { return dialect().AskForRelay(binary) }

// UseRelay renders the answer to it.
func (Shell) UseRelay(r profile.Relay) string {
	return dialect().UseRelay(r, `[[ -z $(\builtin trap -p EXIT) ]]`)
}

// Reach returns BASH_ENV. It is a plain path, since scripts source it and people append to it.
func (Shell) Reach(hook string) profile.Reach {
	return profile.Reach{
		Variable: "BASH_ENV", Value: bourne.Unexpanded(filepath.ToSlash(hook)), Hook: "/agentsh/hook.bash",
		Earlier: envvar.OwnBashEnv, StandIns: filepath.Join(filepath.Dir(hook), "env"),
	}
}

// Restart serves a command that reads BASH_COMMAND. As it exits, `bash -c` sets that back to
// what it was before the command began, unless no command at all had run by then.
func (Shell) Restart(p *proc.Process, environ proc.Env) string {
	started, bashEnv := p.ShellInvocation(), environ.Get("BASH_ENV")
	command, isKnown := bourne.CommandOf(p)
	switch {
	case !isKnown:
		return ""
	case started.Login || started.Interactive || environ.Get(envvar.OwnBashEnv) != "":
		return "" // the user's own files do the same to it
	case !strings.HasSuffix(bashEnv, "/agentsh/hook.bash") || strings.Contains(command, "BASH_ENV"):
		return "" // it has been restarted, or the command itself may be what is reading the hook
	}
	command = "builtin export BASH_ENV=" + bourne.Quote(bashEnv) + `; builtin source "$BASH_ENV"; ` + command
	return `\builtin unset -v BASH_ENV; ` + dialect().Restart(p, command)
}

// StartupFiles lists .bashrc, and the first login file that exists, which is the
// one that bash reads. A new .profile hides nothing.
func (Shell) StartupFiles(dirs places.Dirs) []script.File {
	list := []script.File{{Path: filepath.Join(dirs.Home, ".bashrc"), RC: true}}
	found := false
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		path := filepath.Join(dirs.Home, name)
		_, err := os.Stat(path)
		list = append(list, script.File{Path: path, Unused: found || err != nil && name != ".profile"})
		found = found || err == nil
	}
	return list
}

// Reads lists the files that bash may run.
func (s Shell) Reads(dirs places.Dirs) (folder string, paths []string) {
	for _, file := range s.StartupFiles(dirs) {
		if !file.Unused {
			paths = append(paths, file.Path)
		}
	}
	return dirs.Home, paths
}

// FilesAtStart leaves out the .bashrc of a shell that has neither flag: its command may be what reads that.
func (s Shell) FilesAtStart(dirs places.Dirs, isLogin, isInteractive bool) (first string, login []string) {
	switch {
	case isLogin:
		_, paths := s.Reads(dirs)
		return paths[len(paths)-1], nil
	case isInteractive:
		first = filepath.Join(dirs.Home, ".bashrc")
	}
	return first, nil
}

// Shapers names the variables that give a new bash functions or options. It runs no file but the hook.
func (Shell) Shapers(places.Dirs) (variables, paths []string) {
	return []string{"BASH_FUNC_", "__BASH_FUNC", "SHELLOPTS=", "BASHOPTS=", "POSIXLY_CORRECT=", "GLOBIGNORE=", "CDPATH=", envvar.OwnBashEnv + "="}, nil
}

// leaveFile arrives by itself, since no trap fires before a command that starts with a subshell.
// The RETURN trap fires as the hook ends.
const leaveFile = `! __agentsh_has __agentsh_arrive || __agentsh_arrive
\builtin trap 'if [[ ${#BASH_SOURCE[@]} == 1 ]]; then \builtin trap - RETURN; \builtin return 0; fi' RETURN`

// RunQuietly checks that bash itself is reading the file.
func (Shell) RunQuietly(p *proc.Process, a profile.Arrival) string {
	return dialect().RunQuietly(p, a, `[[ ${#BASH_SOURCE[@]} == 2 && ${BASH_SOURCE[1]} -ef `+bourne.Quote(a.QuietFile)+` ]]`, leaveFile)
}

// rcFile is a word for .bashrc.
const rcFile = `"$HOME/.bashrc"`

// Trace sets PS4 by a command, since root's bash takes none from the environment.
func (Shell) Trace() []string {
	return []string{"--norc", "-i", "-c", `PS4='+agentsh-trace:$LINENO:${BASH_SOURCE-}>'; set -x; source ~/.bashrc`}
}

// Other shells read .profile too. Keywords and \builtin keep the user's aliases and functions out.
const block = `case ${BASH_VERSION-} in ?*)
  if [[ -f @HOOK@ && -O @HOOK@ ]]; then
    \builtin source @HOOK@ @AT@
  fi
  if [[ -n ${__agentsh_skip_rc-} ]]; then \builtin return 0; fi
esac
`

// leadInSh ends a login file. An agent may start `sh -l`, which reads no hook, and whose files may reset PATH.
const leadInSh = `case ${BASH_VERSION-}:${AGENTSH_SHIMS-} in :?*) PATH=$AGENTSH_SHIMS:$PATH ;; esac
`

const releasedBlock = `if test -n "${BASH_VERSION-}" && test -f @HOOK@ -a -O @HOOK@; then
  . @HOOK@ @AT@
fi
if test -n "${__agentsh_skip_rc-}"; then return 0; fi
`

// Lines returns the forms of a block.
func (Shell) Lines(b script.Block) [][]string {
	if b.RC || b.Top {
		return b.Lines(bourne.Quote, block, releasedBlock)
	}
	return b.Lines(bourne.Quote, block+leadInSh, block, releasedBlock)
}

// Starts returns the ways in which agents start bash.
func (Shell) Starts(binary string) []script.Start { return bourne.Starts(binary, rcFile) }

// Completion renders the completions.
func (Shell) Completion(commands []script.Command) string {
	var names, table []string
	add := func(after string, words []string) {
		table = append(table, bourne.Quote(after+":"+strings.Join(words, " ")))
	}
	for _, command := range commands {
		names = append(names, command.Name)
		words := []string{"--help"}
		for _, flag := range command.Flags {
			if words = append(words, "--"+flag.Name); !flag.Switch {
				add(command.Name+" --"+flag.Name, flag.Choices)
			}
		}
		for _, argument := range command.Arguments {
			if words = append(words, argument.Choices...); argument.IsMoment {
				words = append(words, "+moments")
			}
		}
		add(command.Name, words)
	}
	add("", append(names, "--help", "--version"))
	return script.Values{"TABLE": strings.Join(table, "\n\t\t")}.Fill(completion)
}
