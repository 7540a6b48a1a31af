# The plain prompt, and a reader of lines that draws nothing.

function global:__agentsh_prompt_start {
    # An alias comes before the function of its name, whenever a theme defines that.
    Set-Alias prompt __agentsh_prompt -Scope Global -Confirm:$false -WhatIf:$false
    __agentsh_replace_reader
}

# An editor wraps this function for its marks, so only PSReadLine's own is replaced.
function global:__agentsh_replace_reader {
    $reader = $ExecutionContext.InvokeCommand.GetCommand('PSConsoleHostReadLine', 'Function')
    if (-not $reader -or $reader.ModuleName -ne 'PSReadLine') { return }
    $global:__agentsh['Reader'] = $reader.ScriptBlock
    function global:PSConsoleHostReadLine { if ($global:__agentsh['On']) { __agentsh_read } else { & $global:__agentsh['Reader'] } }
}

function global:__agentsh_prompt_undo {
    if ($global:__agentsh['Unended']) { __agentsh_tell ended '' }
    Microsoft.PowerShell.Management\Get-Item Alias:prompt | & $ExecutionContext.InvokeCommand.GetCmdlet('Remove-Item') -Confirm:$false -WhatIf:$false
}

function global:__agentsh_prompt {
    $succeeded = $?
    $before = $after = ''
    # An editor's prompt returns its marks around the theme's text, and goes by $?.
    if ("$function:prompt" -match '\](633|133);') {
        if (-not $succeeded) { Write-Error failed -ErrorAction Ignore }
        $drawn = & $function:prompt
        foreach ($mark in [regex]::Matches("$drawn", '\x1b\](633|133|7|9;9);[^\a\x1b]*(\a|\x1b\\)')) {
            if ($after -or $mark.Value -match '33;B') { $after += $mark.Value } else { $before += $mark.Value }
        }
    }
    if ($global:__agentsh['Unended']) { __agentsh_tell ended '' }
    if (-not $global:__agentsh['Prompted']) { __agentsh_apply }
    $global:__agentsh['Prompted'] = $true
    if ($env:PATH -cne $global:__agentsh['Path']) { __agentsh_ask '--again=path' }
    __agentsh_replace_reader
    $before + @PROMPT@ + $after
}

# The binary takes a checkpoint before each typed line, and after one that may write. Started as a command, it would
# make PowerShell set the window's title, and change $LASTEXITCODE.
function global:__agentsh_tell($reason, $text) {
    $start = [Diagnostics.ProcessStartInfo]::new(@BINARY@, "init pwsh --pid=$PID --again=$reason")
    $start.UseShellExecute = $false
    $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
    $start.WorkingDirectory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
    try {
        $process = [Diagnostics.Process]::Start($start)
        $bytes = [Text.Encoding]::UTF8.GetBytes($text)
        $process.StandardInput.BaseStream.Write($bytes, 0, $bytes.Length)
        $process.StandardInput.Close()
        $global:__agentsh['Unended'] = $process.StandardOutput.ReadToEnd().Contains('agentsh-unended')
        $process.Dispose()
    } catch { $global:Error.RemoveAt(0) }
}

function global:__agentsh_read {
    $text = ''
    do {
        $line = [Console]::In.ReadLine()
        if ($null -eq $line) { return 'exit' }
        $text += $line + "`n"
        $problems = $null
        $null = [Management.Automation.Language.Parser]::ParseInput($text, [ref] $null, [ref] $problems)
        $open = $line.EndsWith('`')
        foreach ($problem in $problems) { $open = $open -or $problem.IncompleteInput }
    } while ($open)
    # What an agent types goes to a file of its own.
    if (@HISTORY@ -and [IO.Directory]::Exists([IO.Path]::GetDirectoryName(@HISTORY@))) {
        try { [IO.File]::AppendAllText(@HISTORY@, $text) } catch { $global:Error.RemoveAt(0) }
    }
    __agentsh_tell line $text
    $text.TrimEnd("`n")
}
