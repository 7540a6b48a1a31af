package pwsh

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// preamble matches the statements that PowerShell takes only at the start of a file, with the comments before them.
const preamble = `(?i)\A(?:(?:\s|#.*\n|<#(?s:.*?)#>)*(?:using\s.*|\[CmdletBinding.*|param\s*\((?:.*\)|(?s:.*?)\n\s*\))[ \t\r]*)\n)*`

// StartupFiles lists the profile that runs last. Windows PowerShell's is used only if
// it exists: by default that shell may run no file, and would complain at every start.
func (Shell) StartupFiles(dirs places.Dirs) (list []script.File) {
	_, err := exec.LookPath("pwsh")
	for i, folder := range profileFolders(dirs) {
		path := filepath.Join(folder, "Microsoft.PowerShell_profile.ps1")
		list = append(list, script.File{Path: path, RC: true, Unused: (err != nil || i > 0) && !files.Exists(path), ReadsMark: true, Preamble: preamble})
	}
	return list
}

// Reads is empty: the script shields the agent from no profile.
func (Shell) Reads(places.Dirs) (string, []string) { return "", nil }

// The hook is read as text, because only a .ps1 file can be run, and only if the execution policy agrees.
const (
	loadStart = "([scriptblock]::Create([IO.File]::ReadAllText("
	loadEnd   = ")))"
	block     = `if ([IO.File]::Exists(@HOOK@)) {
    . ` + loadStart + "@HOOK@" + loadEnd + ` @AT@
    if ($global:__agentsh_skip_rc) { return }
}
`
)

// Lines returns the forms of a block.
func (Shell) Lines(b script.Block) [][]string {
	b.Word = strings.TrimSuffix(strings.TrimPrefix(b.Word, loadStart), loadEnd)
	return b.Lines(quote, block)
}
