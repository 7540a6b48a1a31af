package proc

import (
	"slices"
	"strings"
)

// powerShellInvocation reads PowerShell's arguments, whose options may be cut short.
// A bare word is a file to pwsh, and a command to Windows PowerShell.
func powerShellInvocation(args []string, bareIsCommand bool) (in Invocation) {
	in.AlwaysReadsRC = true
	for i := 0; i < len(args) && !in.Command && !in.Script; i++ {
		option := strings.ToLower(strings.TrimLeft(args[i], "-"))
		is := func(names ...string) bool {
			return option != "" && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, option) })
		}
		switch {
		case !strings.HasPrefix(args[i], "-"):
			in.Command, in.Script = bareIsCommand, !bareIsCommand
		case is("command", "commandwithargs", "cwa", "encodedcommand", "ec"):
			in.Command = true
		case is("file"):
			in.Script = true
		case is("login"):
			in.Login = true
		case is("interactive"), is("noexit") && len(option) > 2:
			in.Interactive = true
		case is("executionpolicy", "ep", "workingdirectory", "wd", "inputformat", "if", "outputformat", "of", "windowstyle",
			"configurationname", "configurationfile", "custompipename", "settingsfile", "encodedarguments", "psconsolefile", "version"):
			i++
		}
	}
	in.Interactive = in.Interactive || !in.Command && !in.Script
	return in
}

// cmdInvocation reads the arguments of cmd.exe, which runs a batch file as a command.
func cmdInvocation(args []string) (in Invocation) {
	at := slices.IndexFunc(args, func(arg string) bool { return len(arg) > 1 && strings.EqualFold(arg[:2], "/c") })
	if at < 0 {
		return Invocation{Interactive: true}
	}
	first := strings.ToLower(strings.Join(args[at+1:min(at+2, len(args))], ""))
	in.Script = strings.HasSuffix(first, ".cmd") || strings.HasSuffix(first, ".bat")
	in.Command = !in.Script
	return in
}
