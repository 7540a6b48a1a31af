# An agent's PowerShell. $__agentsh holds its state, and what `agentsh off` puts back.

function global:__agentsh_start {
    if (-not $ExecutionContext.SessionState.PSVariable.GetValue('global:__agentsh')) {
        $global:__agentsh = @{ Was = @{} }
        $commands = $ExecutionContext.InvokeCommand
        $action = [EventHandler[Management.Automation.CommandLookupEventArgs]] $function:__agentsh_lookup
        $commands.PostCommandLookupAction = [Delegate]::Combine($commands.PostCommandLookupAction, $action)
    }
    $global:__agentsh['On'] = $true
    $global:__agentsh['Path'] = $env:PATH
    $global:__agentsh_skip_rc = [bool] @SKIP_RC@
    $env:AGENTSH_SHELL_PID = $PID
    __agentsh_settle
}

# Redoes whatever the profile may have undone. It can run any number of times.
function global:__agentsh_apply {
    if (-not $global:__agentsh['On']) { return }
    __agentsh_ask '--again=files'
    __agentsh_settle
}

function global:__agentsh_settle {
    $was = $global:__agentsh['Was']
    if ($global:ConfirmPreference -ne 'None') { $was['Confirm'] = $global:ConfirmPreference }
    if ($global:ProgressPreference -ne 'SilentlyContinue') { $was['Progress'] = $global:ProgressPreference }
    $global:ConfirmPreference = 'None'
    $global:ProgressPreference = 'SilentlyContinue'
    $style = $ExecutionContext.SessionState.PSVariable.GetValue('PSStyle')
    if ($style -and $style.OutputRendering -ne 'PlainText') {
        $was['Rendering'] = $style.OutputRendering
        $style.OutputRendering = 'PlainText'
    }
    # A pipe or a file may hold the answers.
    if (@CLOSES_STDIN@ -and -not [Console]::IsInputRedirected) { __agentsh_refuse_questions $true }
    if (@PLAIN_PROMPT@) { __agentsh_prompt_start }
}

# Makes Read-Host and a missing parameter fail, as -NonInteractive does. The switch
# is private. Where it is missing, they wait as they would without agentsh.
function global:__agentsh_refuse_questions($on) {
    $private = [Reflection.BindingFlags] 'NonPublic, Instance'
    $field = $Host.UI.GetType().GetField('_externalUI', $private)
    if (-not $field) { $field = $Host.UI.GetType().GetField('externalUI', $private) }
    if (-not $field) { return }
    $ui = $field.GetValue($Host.UI)
    if (-not $ui) { return }
    $switch = $ui.GetType().GetProperty('ThrowOnReadAndPrompt', $private)
    if ($switch -and $switch.CanWrite -and $switch.PropertyType -eq [bool]) { $switch.SetValue($ui, $on) }
}

# Evaluates what `agentsh init` prints; wire.go lists the flags.
function global:__agentsh_ask {
    if (-not [IO.File]::Exists(@BINARY@)) { return }
    $code = $ExecutionContext.SessionState.PSVariable.GetValue('global:LASTEXITCODE')
    . ([scriptblock]::Create((& @BINARY@ init pwsh "--pid=$PID" @args) -join "`n"))
    $global:LASTEXITCODE = $code
    $global:__agentsh['Path'] = $env:PATH
}

# Sees each command that PowerShell has found, and swaps two of them if the agent typed
# them. Functions of those names would reach scripts too, and change a program's arguments.
function global:__agentsh_lookup {
    $succeeded = $?
    $found = $args[1].Command
    if ($found -is [Management.Automation.AliasInfo]) { $found = $found.ResolvedCommand }
    if ($found -and $found.Name -in 'Remove-Item', 'agentsh', 'agentsh.exe') { __agentsh_swap $args[1] $found @(Get-PSCallStack)[1] }
    # The command may be about to read $?.
    if (-not $succeeded) { Write-Error failed -ErrorAction Ignore }
}

function global:__agentsh_swap($lookup, $found, $caller) {
    if ($caller.ScriptName) { return }
    if ($found.Name -eq 'Remove-Item') {
        if (-not $global:__agentsh['On'] -or $found.CommandType -ne 'Cmdlet') { return }
        $global:__agentsh['Remove'] = $found
        $lookup.Command = $ExecutionContext.InvokeCommand.GetCommand('__agentsh_Remove-Item', 'Function')
    } elseif ($caller.Position.Text -match '^agentsh\s+(off|on)$' -and $global:__agentsh['On'] -eq ($Matches[1] -eq 'off')) {
        $lookup.Command = $ExecutionContext.InvokeCommand.GetCommand('__agentsh_' + $Matches[1], 'Function')
    }
}

function global:__agentsh_off {
    $was = $global:__agentsh['Was']
    if ($was.Contains('Confirm')) { $global:ConfirmPreference = $was['Confirm'] }
    if ($was.Contains('Progress')) { $global:ProgressPreference = $was['Progress'] }
    if ($was.Contains('Rendering')) { $PSStyle.OutputRendering = $was['Rendering'] }
    if (@CLOSES_STDIN@) { __agentsh_refuse_questions $false }
    $global:__agentsh['On'] = $false
    if (@PLAIN_PROMPT@) { __agentsh_prompt_undo }
    $global:__agentsh['Mode'] = $env:AGENTSH_MODE
    $env:AGENTSH_MODE = 'human'
    __agentsh_ask
}

function global:__agentsh_on {
    $env:AGENTSH_MODE = 'agent'
    __agentsh_ask
    $env:AGENTSH_MODE = $global:__agentsh['Mode']
}
