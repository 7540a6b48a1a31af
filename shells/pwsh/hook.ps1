# The hook for PowerShell, which is read from the blocks in the profile.
$global:__agentsh_skip_rc = $false
if ($args[0] -eq 'agentsh-end') {
    if ($ExecutionContext.SessionState.PSVariable.GetValue('global:__agentsh')) { __agentsh_apply }
} elseif ([IO.File]::Exists(@BINARY@)) {
    . ([scriptblock]::Create((& @BINARY@ init pwsh @FLAGS@ "--pid=$PID" --at=agentsh-top) -join "`n"))
    $global:LASTEXITCODE = $null
}
