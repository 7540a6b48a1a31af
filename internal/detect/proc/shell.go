package proc

import "strings"

// Invocation is how a shell was started.
type Invocation struct {
	Interactive bool // with -i
	Command     bool // with -c
	Script      bool // with a file to run
	Login       bool // with -l, or a dash before its name
	// AlwaysReadsRC: the shell reads its rc file for commands and scripts too.
	AlwaysReadsRC bool
}

// ShellInvocation reads the arguments of sh, bash, zsh, fish and their kin, and of PowerShell and cmd.
func (p *Process) ShellInvocation() (in Invocation) {
	switch program := strings.TrimSuffix(p.Program(), ".exe"); {
	case program == "pwsh", program == "powershell":
		return powerShellInvocation(p.Args[1:], program == "powershell")
	case program == "dotnet" && len(p.Args) > 1 && Base(p.Args[1]) == "pwsh.dll":
		return powerShellInvocation(p.Args[2:], false)
	case program == "cmd":
		return cmdInvocation(p.Args[1:])
	}
	fish := p.Program() == "fish"
	stdin := false
	in.Login = len(p.Args) > 0 && strings.HasPrefix(p.Args[0], "-")
	for i := 1; i < len(p.Args); i++ {
		arg := p.Args[i]
		switch long, _, hasValue := strings.Cut(arg, "="); {
		case arg == "--" || arg == "-":
			in.Script = i+1 < len(p.Args) && !in.Command && !stdin
			return in
		case strings.HasPrefix(arg, "--"):
			in.Interactive = in.Interactive || long == "--interactive"
			in.Command = in.Command || long == "--command"
			in.Login = in.Login || long == "--login"
			switch long {
			case "--rcfile", "--init-file", "--emulate", "--init-command", "--features", "--command":
				if !hasValue {
					i++
				}
			}
		case strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, "+"):
			in.Interactive = in.Interactive || arg[0] == '-' && strings.Contains(arg, "i")
			in.Command = in.Command || strings.Contains(arg, "c")
			in.Login = in.Login || strings.Contains(arg, "l")
			stdin = stdin || strings.Contains(arg, "s")
			if last := arg[len(arg)-1:]; last == "o" || last == "O" || fish && strings.Contains("Ccdf", last) {
				i++
			}
		default:
			in.Script = !in.Command && !stdin
			return in
		}
	}
	return in
}
