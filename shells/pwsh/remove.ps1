# Stands in for a Remove-Item that the agent typed. All that is piped to it counts as one command.
function global:__agentsh_Remove-Item {
    [CmdletBinding(DefaultParameterSetName = 'Path', SupportsShouldProcess = $true)]
    param(
        [Parameter(ParameterSetName = 'Path', Mandatory = $true, Position = 0, ValueFromPipeline = $true, ValueFromPipelineByPropertyName = $true)]
        [string[]] $Path,
        [Parameter(ParameterSetName = 'LiteralPath', Mandatory = $true, ValueFromPipelineByPropertyName = $true)]
        [Alias('PSPath', 'LP')] [string[]] $LiteralPath,
        [string] $Filter, [string[]] $Include, [string[]] $Exclude, [switch] $Recurse, [switch] $Force,
        [pscredential] $Credential, [string[]] $Stream, [switch] $DeleteKey
    )
    begin { $targets = [Collections.Generic.List[hashtable]]::new() }
    process {
        $kind = $PSCmdlet.ParameterSetName
        foreach ($word in $PSBoundParameters[$kind]) { $targets.Add(@{ Place = @{ $kind = $word }; Items = @() }) }
    }
    end {
        $options = @{}
        $filters = @{}
        foreach ($name in $PSBoundParameters.Keys) {
            if ($name -in 'Filter', 'Include', 'Exclude') { $filters[$name] = $PSBoundParameters[$name] }
            if ($name -notmatch 'Path$|Variable$|^ErrorAction$') { $options[$name] = $PSBoundParameters[$name] }
        }
        $acts = -not ($WhatIfPreference -or $Stream)
        if ($acts) {
            $doomed = foreach ($target in $targets) {
                $target.Items = @(__agentsh_doomed $target.Place $filters $Recurse $Force)
                foreach ($item in $target.Items) { $item.FullName.TrimEnd('/', '\') -replace '^([A-Za-z]:)?$', '$1/' }
            }
            if ($doomed -and -not (__agentsh_admits $doomed $Recurse)) {
                $PSCmdlet.ThrowTerminatingError((__agentsh_error 'agentsh refused this Remove-Item, and nothing was removed.'))
            }
        }
        foreach ($target in $targets) {
            $left = @(foreach ($item in $target.Items) { $item.Refresh(); if ($item.Exists -or $item.LinkType) { $item } })
            # It has gone with a folder that came before it in the pipe.
            if ($MyInvocation.ExpectingInput -and $target.Items -and -not $left) { continue }
            $full = @(foreach ($item in $left) { if (-not $Recurse -and $item.PSIsContainer -and -not $item.LinkType -and $item.GetFileSystemInfos()) { $item } })
            if ($full) {
                $PSCmdlet.WriteError((__agentsh_error "$($full[0].FullName) is not empty, and nobody is here to confirm; add -Recurse."))
                continue
            }
            # Its errors are raised again as this command's own, so that $? and -ErrorAction hold.
            $place = $target.Place
            foreach ($problem in & $global:__agentsh['Remove'] @place @options -ErrorAction Continue 2>&1) {
                $global:Error.Remove($problem)
                if ($PSBoundParameters['ErrorVariable']) { $PSCmdlet.GetVariableValue($PSBoundParameters['ErrorVariable'].TrimStart('+')).Remove($problem) }
                $PSCmdlet.WriteError($problem)
            }
        }
    }
}

# The files and folders that one path stands for. Other things, such as variables, are not judged.
function global:__agentsh_doomed($place, $filters, $recurse, $force) {
    $hidden = $force -or -not [WildcardPattern]::ContainsWildcardCharacters([string] $place['Path'])
    $items = @(Microsoft.PowerShell.Management\Get-Item @place @filters -Force:$hidden -ErrorAction Ignore)
    if ($recurse -and ($filters['Include'] -or $filters['Filter'])) {
        $items += @(Microsoft.PowerShell.Management\Get-ChildItem @place @filters -Recurse -Force:$force -ErrorAction Ignore)
    }
    foreach ($item in $items) { if ($item -is [IO.FileSystemInfo]) { $item } }
}

# Has the guard judge the paths as those of an rm, and keep them for undo.
function global:__agentsh_admits($paths, $recurse) {
    if (-not [IO.File]::Exists(@BINARY@)) { return $true }
    $PSNativeCommandUseErrorActionPreference = $false
    $code = $ExecutionContext.SessionState.PSVariable.GetValue('global:LASTEXITCODE')
    $words = @('rm', ('-d', '-r')[[bool] $recurse], '--') + $paths
    [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($words -join "`0")) | & @BINARY@ @GUARD@
    $global:LASTEXITCODE -ne 77
    $global:LASTEXITCODE = $code
}

function global:__agentsh_error($text) {
    [Management.Automation.ErrorRecord]::new([InvalidOperationException]::new($text), 'agentsh', 'InvalidOperation', $null)
}
