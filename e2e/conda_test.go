//go:build unix && conda

package e2e

// With the tag conda, the tests also use the programs that Debian lacks.
func init() {
	tools = append(tools, "mise", "starship", "more/pwsh")
	fancyTheme = func(shell string) string {
		return pick(shell, `eval "$(starship init `+shell+`)"`, "starship init fish | source")
	}
}
