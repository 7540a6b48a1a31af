Register-ArgumentCompleter -Native -CommandName agentsh -ScriptBlock {
    param($word, $command, $cursor)
    # The words that may follow each command, and each flag with a choice.
    $words = @{ @WORDS@ }
    $before = @($command.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    $key = ''
    if ($before) { $key = $before[0] }
    if ($before -and $words.Contains("$key $($before[-1])")) { $key = "$key $($before[-1])" }
    $words[$key] | ForEach-Object { if ($_ -eq '+moments') { "$(agentsh moments)".Split(' ') } else { $_ } } | Where-Object { $_ -and $_.StartsWith($word) }
}
