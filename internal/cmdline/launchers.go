package cmdline

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// launcher is a program that runs the command which is typed after it.
type launcher struct {
	names string
	// valued and long are its options that take a value, as in Syntax.
	valued, long string
	// operands is the number of its own operands, such as timeout's duration.
	operands int
	// Of its options, chdir names the command's folder, line holds a line for a
	// shell, and with idle it runs nothing.
	chdir, line, idle string
}

// launchers is the one list of them. To add one, add a row.
var launchers = []launcher{
	{
		names: "sudo", valued: "aCcDgpRrTtUu", chdir: "D chdir", idle: "e edit l list h help V version",
		long: "auth-type= chdir= chroot= close-from= command-timeout= group= host= login-class= other-user= prompt= role= type= user=",
	},
	{names: "doas", valued: "aCu", idle: "C L"},
	{names: "run0", valued: "ugD", long: "user= group= chdir= setenv= nice= unit= property=", chdir: "D chdir"},
	{names: "pkexec", long: "user="},
	{names: "su runuser", valued: "cgGsuw", long: "command= group= shell= user=", line: "c command"},
	{names: "gosu su-exec", operands: 1},
	{names: "setpriv", long: "reuid= regid= ruid= rgid= euid= egid= groups= inh-caps= bounding-set="},
	{names: "env genv", valued: "uCSPa", long: "unset= chdir= split-string= argv0=", chdir: "C chdir", line: "S split-string"},
	{names: "timeout gtimeout", valued: "ks", long: "kill-after= signal=", operands: 1},
	{names: "nice gnice", valued: "n", long: "adjustment="},
	{names: "ionice", valued: "cn", long: "class= classdata=", idle: "p P u pid pgid uid"},
	{names: "chrt", valued: "TPD", operands: 1, idle: "p pid"},
	{names: "taskset", operands: 1, idle: "p pid"},
	{names: "stdbuf gstdbuf", valued: "ioe", long: "input= output= error="},
	{names: "flock", valued: "wEc", long: "timeout= wait= conflict-exit-code= command=", operands: 1, line: "c command"},
	{names: "time gtime", valued: "fo", long: "format= output="},
	{names: "xargs gxargs", valued: "adEIJLnPRSs", long: "arg-file= delimiter= max-args= max-procs= max-chars="},
	{names: "caffeinate", valued: "tw"},
	{names: "strace ltrace", valued: "abeEIoOpPsSuX"},
	{names: "systemd-run", valued: "upEM", long: "unit= property= setenv= uid= gid= slice=", idle: "H host M machine"},
	{names: "numactl", valued: "imNCp"},
	{names: "command", idle: "v V"},
	{names: "exec", valued: "a"},
	{names: "builtin noglob nocorrect nohup setsid busybox toybox prlimit unbuffer chronic eatmydata fakeroot nocache arch"},
}

func launcherNamed(program string) (launcher, bool) {
	for _, l := range launchers {
		if strings.Contains(l.names, program) && slices.Contains(strings.Fields(l.names), program) {
			return l, true
		}
	}
	return launcher{}, false
}

// IsLauncher reports whether a program runs only what is typed after it.
func IsLauncher(program string) bool {
	_, found := launcherNamed(program)
	return found
}

// Launches is IsLauncher for a process. It counts find too, for its -exec.
func Launches(p *proc.Process) bool {
	return IsLauncher(p.Program()) || p.Program() == "find" || p.Program() == "gfind"
}

func (l launcher) parse(args []string) Parsed {
	return Syntax{Valued: l.valued, Long: l.long + " " + l.idle, InOrder: true}.Parse(args)
}

// LauncherOptions reads the arguments of a launcher.
func LauncherOptions(c Command) Parsed {
	l, _ := launcherNamed(c.Program())
	return l.parse(c.Args())
}

// Launched returns the command that a launcher starts. A line becomes `sh -c LINE`.
func Launched(c Command) (inner Command, found bool) {
	l, found := launcherNamed(c.Program())
	if !found {
		return c, false
	}
	p := l.parse(c.Args())
	if p.Has(strings.Fields(l.idle)...) {
		return c, false
	}
	if dir := p.Last(strings.Fields(l.chdir)...).Value; dir != "" {
		c.Dir = enter(c.Dir, dir)
	}
	words := p.Operands[min(l.operands, len(p.Operands)):]
	if line := p.Last(strings.Fields(l.line)...).Value; line != "" {
		return c.With("sh", "-c", strings.TrimSpace(line+" "+Quote(words))), true
	}
	if line := l.lineAfterOperand(p); line != "" {
		return c.With("sh", "-c", line), true
	}
	// NAME=value may come first, and env takes "-" for -i.
	for len(words) > 0 && (strings.Contains(words[0], "=") || words[0] == "-" || words[0] == "--") {
		words = words[1:]
	}
	return c.With(words...), len(words) > 0
}

// lineAfterOperand serves for `flock FILE -c LINE` and `su USER -c LINE`.
func (l launcher) lineAfterOperand(p Parsed) string {
	rest := p.Operands
	if len(rest) > 0 && rest[0] == "-" {
		rest = rest[1:]
	}
	for _, skipped := range []int{0, 1} {
		if line := l.parse(rest[min(skipped, len(rest)):]).Last(strings.Fields(l.line)...); line.Value != "" {
			return line.Value
		}
	}
	return ""
}

// Innermost returns the command that is left when every launcher has done its work.
func Innermost(c Command) Command {
	for {
		inner, found := Launched(c)
		if !found {
			return c
		}
		c = inner
	}
}
