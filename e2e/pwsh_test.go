//go:build unix && conda

package e2e

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/shells"
)

const (
	pwshProfile = ".config/powershell/Microsoft.PowerShell_profile.ps1"
	pwshLine    = "agentsh init pwsh | Out-String | Invoke-Expression"
)

// newPwshHome has pwsh on PATH, which other tests leave off: it takes long to start.
func newPwshHome(t *testing.T, profile ...string) *home {
	t.Parallel()
	h := newHome(t).first(filepath.Join(toolDir, "more")).with("POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	if profile != nil {
		h.write(pwshProfile, strings.Join(profile, "\n")+"\n")
	}
	return h
}

func (h *home) pwsh(command string) result {
	h.t.Helper()
	return h.run(filepath.Join(toolDir, "more", "pwsh"), "-Command", command)
}

// openPwsh waits for a prompt, since PowerShell loses what is typed before it.
func (h *home) openPwsh(prompt string) *pane {
	h.t.Helper()
	p := h.start(h.command(filepath.Join(toolDir, "more", "pwsh"), "-NoLogo"))
	p.until(prompt)
	return p
}

// say types a line, and returns all up to the next plain prompt.
func (p *pane) say(line string) string {
	p.h.t.Helper()
	p.Type(line + "\r")
	return p.until("agent> ")
}

func withPlainPrompt(h *home) *home {
	h.configure("prompt = 'agent> '\n")
	return h.with(asAgent)
}

func TestPwshQuotingKeepsAnyText(t *testing.T) {
	h, random := newPwshHome(t), rand.New(rand.NewPCG(1, 7))
	pieces := []string{"'", `"`, "‘", "’", "‚", "‛", "“", "”", "„", "`", "$", "$(exit)", "\n", "\r", "\t", " ", `\`, "#", "@", "–", "é", "😀", "\x1b", "a", ";"}
	var script, want strings.Builder
	for range 300 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		fmt.Fprintf(&script, "[Convert]::ToHexString([Text.Encoding]::UTF8.GetBytes(%s)).ToLower()\n", shells.Named("pwsh").Quote(text))
		want.WriteString(hex.EncodeToString([]byte(text)) + "\n")
	}
	h.prints(h.pwsh(h.write("quoted.ps1", script.String())), want.String())
}

func TestPwshCostsFewBytesUnderATheme(t *testing.T) {
	const theme = "Invoke-Expression (& starship init powershell)"
	for name, profile := range map[string][]string{"alone": {pwshLine}, "before": {pwshLine, theme}, "after": {theme, pwshLine}, "setup": {"Set-StrictMode -Version Latest", "Import-Module PSReadLine", theme}} {
		t.Run(name, func(t *testing.T) {
			h := newPwshHome(t, profile...).with(asAgent)
			h.configure("prompt = '$ '\n")
			if name == "setup" {
				h.setup()
			}
			p := h.openPwsh("$ ")
			for turn := range 2 {
				p.Type("echo hi\r")
				if out := p.until("\nhi\r\n") + p.until("$ "); turn > 0 && len(out) > 20 {
					t.Errorf("%d bytes: %q", len(out), out)
				}
			}
		})
	}
}

func TestPwshNeverWaitsAndTurnsOff(t *testing.T) {
	h := withPlainPrompt(newPwshHome(t, pwshLine, "function prompt { 'mine> ' }", "$ConfirmPreference = 'Low'"))
	h.write("work/full/file", "")
	p := h.openPwsh("agent> ")
	h.contains(p.say(`"$env:AGENT_DETECTED $env:PAGER $ConfirmPreference $ProgressPreference"`), "true cat None SilentlyContinue")
	h.contains(p.say("Read-Host name"), "NonInteractive")
	h.contains(p.say("Get-Item"), "mandatory")
	h.contains(p.say("ri full"), "is not empty")
	h.contains(p.say("$?"), "False")
	h.contains(p.say("if ($true) {\r  6 *\r  7\r}"), "\n42")
	h.contains(p.say("sh -c 'exit 3'; $env:PATH = \"/bin:$env:PATH\"")+p.say("$LASTEXITCODE; (Get-Command rm).Source"), "\n3", "/shims/rm")
	p.Type("agentsh off\r")
	p.until("mine> ")
	p.Type(`"$env:AGENT_DETECTED,$env:PAGER,$ConfirmPreference,$ProgressPreference"` + "\r")
	p.until("false,,Low,Continue")
	p.until("mine> ")
	p.Type("agentsh on\r")
	p.until("agent> ")
	h.contains(p.say(`"<$env:AGENT_DETECTED>"`), "<true>")
	h.contains(h.read(".local/state/agentsh/history.pwsh"), "Read-Host name")
	h.lacks(h.read(".local/share/powershell/PSReadLine/ConsoleHost_history.txt"), "Read-Host name")
}

func TestPwshTakesAnswersFromAPipe(t *testing.T) {
	h := newPwshHome(t, pwshLine).with(asAgent)
	h.contains(h.succeed("sh", "-c", `echo mine | pwsh -Command '"<$(Read-Host)>"'`), "<mine>")
}

func TestPwshKeepsAnEditorsMarks(t *testing.T) {
	h := withPlainPrompt(newPwshHome(t, pwshLine, "function prompt { \"`e]633;D;$([int]!$global:?)`a`e]633;A`a`e[31mtheme`e]633;B`a\" }"))
	p := h.openPwsh("\x1b]633;D;0\a\x1b]633;A\aagent> \x1b]633;B\a")
	p.Type("Get-Item nosuch\r")
	p.until("\x1b]633;D;1\a\x1b]633;A\aagent> ")
	h.lacks(p.Output(), "theme")
}

func TestPwshRemoveItemIsGuardedAndKept(t *testing.T) {
	h := newPwshHome(t, pwshLine).with(asAgent)
	for _, name := range []string{"Documents/a", "Documents/b", "work/it’s [1]/file", "work/x.log"} {
		h.write(name, "work")
	}
	for _, line := range []string{"Remove-Item ~/Documents -Recurse -Force", "del -rec ~/Doc*", "gci ~/Documents | ri -r", "& { erase -r ../Documents/; exit !$? }", "rm -rf ~/Documents"} {
		r := h.pwsh(line)
		if h.contains(r.stderr, "refused"); r.code == 0 || h.read("Documents/a") != "work" {
			t.Fatalf("%s: %+v", line, r)
		}
	}
	h.prints(h.pwsh("Get-ChildItem | Remove-Item -Recurse"), "")
	h.equal("the deleted file", h.read("work/x.log"), absent)
	h.succeed("agentsh", "undo")
	h.equal("the restored files", h.read("work/x.log")+h.read("work/it’s [1]/file"), "workwork")
}

func TestPwshDoesOrdinaryWorkAsWithoutAgentsh(t *testing.T) {
	const work = `New-Item -Force a/b/c.txt, a/d.log, e.log, f.txt, g.txt >$null; $v = 1; $env:E = 1; function f { }
Remove-Item nosuch -ErrorVariable seen 2>$null; $?; $seen.Count; $Error.Count
function status { $? }; Remove-Item nosuch -ErrorAction SilentlyContinue; status; status
try { Remove-Item nosuch -ErrorAction Stop } catch { $_.CategoryInfo.Category }
Remove-Item f.txt -WhatIf >$null; Test-Path f.txt
Remove-Item * -Include *.log -Recurse; $?; gci -Recurse -Name
Remove-Item env:E, variable:v, function:f; $?; Test-Path env:E, variable:v, function:f
gci a -Recurse | Sort-Object FullName -Descending | Remove-Item; 'f.txt' | ri; ri -LiteralPath g.txt, a; gci -Name; $LASTEXITCODE
(Get-Command Remove-Item).CommandType; 'piped' | git hash-object --stdin --; sh -c 'exit 3'`
	h := newPwshHome(t)
	without := h.with(asAgent).pwsh(work)
	h.contains(without.stdout, "ObjectNotFound", "Cmdlet")
	h.setup()
	for _, who := range []*home{h, h.with(asAgent)} {
		if with := who.pwsh(work); with != without {
			t.Errorf("with agentsh:\n%+v\nwithout:\n%+v", with, without)
		}
	}
}

func TestPwshScriptsAndPeopleAreUntouched(t *testing.T) {
	const report = `"$env:AGENT_DETECTED,$env:PAGER,$ConfirmPreference,$(@(gci function:__agentsh*).Count)"`
	for _, how := range []string{"line", "setup"} {
		t.Run(how, func(t *testing.T) {
			h := newPwshHome(t, pwshLine)
			if how == "setup" {
				h.write(pwshProfile, "")
				h.setup()
			}
			h.prints(h.pwsh(report), "false,,High,0\n")
			pwsh := filepath.Join(toolDir, "more", "pwsh")
			h.prints(h.with(asAgent).run(pwsh, "-File", h.write("report.ps1", report)), "true,,High,0\n")
			h.prints(h.run(pwsh, h.write("one.ps1", "1")), "1\n")
			h.write("Documents/a", "")
			h.prints(h.with(asAgent).pwsh(h.write("clean.ps1", "Remove-Item -Recurse ~/Documents")), "")
		})
	}
}

func TestPwshSetupKeepsUsingFirstAndIsUndone(t *testing.T) {
	const profile = "\uFEFF# mine\r\nusing namespace System.Text\r\n\r\nusing namespace System.IO\r\nparam(\r\n  $x = 1\r\n)\r\n$seen = [Path]::GetFileName(\"a/$env:AGENT_DETECTED\")"
	h := newPwshHome(t)
	h.write(pwshProfile, profile)
	h.setup()
	h.prints(h.with(asAgent).pwsh("$seen"), "true\n")
	h.contains(h.run("agentsh", "doctor").stdout, "pwsh -Command: AGENT_DETECTED=true", "pwsh for a person: AGENT_DETECTED=false")
	h.prints(h.pwsh(`agentsh completion pwsh | Out-String | Invoke-Expression
'agentsh doc', 'agentsh init pw', 'agentsh setup --rem' | % { (TabExpansion2 $_ $_.Length).CompletionMatches.CompletionText }`), "doctor\npwsh\n--remove\n")
	check(os.RemoveAll(h.path(".local/state")))
	h.prints(h.with(asAgent).pwsh("1"), "1\n")
	h.succeed("agentsh", "setup", "--remove", "--yes")
	h.equal("the profile", h.read(pwshProfile), profile)
}

func TestPwshRecordsEachCommand(t *testing.T) {
	h := withPlainPrompt(newPwshHome(t))
	h.write("work/a", "first")
	h.setup()
	h.pwsh("Set-Content a second")
	h.openPwsh("agent> ").say("Set-Content a third")
	h.contains(fmt.Sprint(h.steps()), "Set-Content a")
	h.succeed("agentsh", "undo", "./a")
	h.equal("the file before the typed line", h.read("work/a"), "second\n")
	h.succeed("agentsh", "rewind", "start", "--yes")
	h.equal("the file at the start", h.read("work/a"), "first")
}

func TestPwshEndsATypedLineAtTheNextPrompt(t *testing.T) {
	h := withPlainPrompt(newPwshHome(t, pwshLine))
	p := h.openPwsh("agent> ")
	p.say("sh -c 'echo agent >a; exit 7'")
	h.write("work/b", "person\n")
	h.equal("the step's paths", strings.Join(h.steps()[0].Paths, " "), h.path("work/a"))
	h.contains(p.say(`"$? $LASTEXITCODE"`), "False 7")
}
