//go:build unix && conda

package shells

// parseAsVersion5 prints syntax errors, and the operators that Windows PowerShell 5.1 lacks.
const parseAsVersion5 = `$tokens = $errors = $null
$null = [Management.Automation.Language.Parser]::ParseFile($args[0], [ref] $tokens, [ref] $errors)
$errors; $tokens | Where-Object Kind -Match 'AndAnd|OrOr|Question|Clean'`

func init() { linters["pwsh"] = []string{"pwsh", "-NoProfile", "-CommandWithArgs", parseAsVersion5} }
