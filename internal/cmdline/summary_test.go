package cmdline

import "testing"

func TestASummaryNamesGitsSubcommandBehindItsOwnOptions(t *testing.T) {
	for line, want := range map[string]string{
		"git -C ../lib reset --hard":        "git reset --hard",
		"git -c a.b=secret --no-pager push": "git push",
		"git --git-dir lib stash drop":      "git stash drop",
		"git --version":                     "git --version",
	} {
		isProgram := func(string) bool { return true }
		noPath := func(_, _ string) string { return "" }
		if got := Summary(Line{Text: line}.Unwrapped(), isProgram, noPath); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
