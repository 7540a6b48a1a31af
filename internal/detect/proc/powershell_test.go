package proc

import (
	"strings"
	"testing"
)

func TestHowPowerShellAndCmdWereStarted(t *testing.T) {
	for line, want := range map[string]Invocation{
		"pwsh -NoLogo":                         {AlwaysReadsRC: true, Interactive: true},
		"pwsh -nop -NonInteractive -c x -i":    {AlwaysReadsRC: true, Command: true},
		"pwsh -l -NoExit -Command x":           {AlwaysReadsRC: true, Command: true, Interactive: true, Login: true},
		"pwsh -ExecutionPolicy Bypass -File a": {AlwaysReadsRC: true, Script: true},
		"pwsh -wd dir":                         {AlwaysReadsRC: true, Interactive: true},
		"pwsh -e QQA=":                         {AlwaysReadsRC: true, Command: true},
		"pwsh a.ps1 -c":                        {AlwaysReadsRC: true, Script: true},
		"powershell Get-Date":                  {AlwaysReadsRC: true, Command: true},
		"cmd /d /s /C git status":              {Command: true},
		"cmd /c build.CMD all":                 {Script: true},
		"cmd /k":                               {Interactive: true},
	} {
		if got := (&Process{Args: strings.Fields(line)}).ShellInvocation(); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
