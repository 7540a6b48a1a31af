package modules

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/rules"
)

var update = flag.Bool("update", false, "rewrite what the docs say of the modules")

func TestTheDocsComeFromTheModules(t *testing.T) {
	agents := slices.DeleteFunc(catalog().Modules, func(m *rules.Module) bool { return !m.IsAgent() })
	slices.SortFunc(agents, func(a, b *rules.Module) int {
		return cmp.Compare(strings.ToLower(a.Title()), strings.ToLower(b.Title()))
	})
	table, counts := "| Agent | Reach | Why | Checked |\n|---|---|---|---|\n", map[string]int{}
	for _, m := range agents {
		if m.Reach == "" || m.Reason == "" {
			t.Errorf("%s does not say how it is reached, and why", m.Name)
		}
		checked := "read"
		if counts[m.Reach]++; m.Ran != "" {
			checked = "run, " + m.Ran
			counts["ran"]++
		}
		table += fmt.Sprintf("| %s | %s | %s | %s |\n", m.Title(), m.Reach, m.Reason, checked)
	}
	summary := fmt.Sprintf("- Of %d agents, the hook reaches %d, %d are for `agentsh run`, and %d cannot be reached. %d were run; the rest are known from reading.\n",
		len(agents), counts[rules.ByHook], counts[rules.ByRun], counts[rules.NotReached], counts["ran"])
	generated := regexp.MustCompile(`(?s)(<!-- go test ./modules -update -->\n).*?(<!-- end -->)`)
	for page, text := range map[string]string{"../docs/agents.md": table, "../README.md": summary} {
		old, err := os.ReadFile(page)
		current := generated.ReplaceAll(old, []byte("${1}"+strings.ReplaceAll(text, "$", "$$")+"${2}"))
		if *update && err == nil {
			err, old = os.WriteFile(page, current, 0o644), current
		}
		if err != nil || !strings.Contains(string(old), text) {
			t.Errorf("%s is out of date (%v); run `go test ./modules -update`", page, err)
		}
	}
}
