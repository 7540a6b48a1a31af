package agentsh_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/agentsh/agentsh"
)

// TestMain keeps the environment and the configuration of whoever runs the examples out of them.
func TestMain(m *testing.M) {
	temp := os.TempDir()
	os.Clearenv()
	_ = os.Setenv("TMPDIR", temp)
	os.Exit(m.Run())
}

func ExampleDetect() {
	_ = os.Setenv("AI_AGENT", "my-agent")
	defer os.Unsetenv("AI_AGENT")

	if profile := agentsh.Detect(); profile.IsAgent {
		fmt.Println("no spinner for", profile.Name)
	}
	// Output: no spinner for my-agent
}

func ExampleIsInteractive() {
	jsonFlag := true
	if !agentsh.IsInteractive(agentsh.AskOptions{JSON: jsonFlag}) {
		fmt.Println("--target is missing")
	}
	// Output: --target is missing
}

func ExampleDetectOutput() {
	output := agentsh.DetectOutput(agentsh.OutputOptions{
		Harnesses: []agentsh.Process{{Label: "my-harness", Name: regexp.MustCompile(`^my-harness$`)}},
		Relays:    []agentsh.Process{{Name: regexp.MustCompile(`^just$`), CommandLine: regexp.MustCompile(` run `)}},
	})
	if output.IsAgentOutput {
		fmt.Println("a brief report for", output.Consumer.Label)
	} else {
		fmt.Println("the full report")
	}
	// Output: the full report
}

func ExampleProviders() {
	for _, p := range agentsh.Providers()[:3] {
		fmt.Printf("%s, %s, %s, %t\n", p, p.Label(), p.MarkerDir(), p.Valid())
	}
	fmt.Println(agentsh.Provider("claude").Valid())
	// Output:
	// codex, Codex, .codex, true
	// claude-code, Claude Code, .claude, true
	// gemini-cli, Gemini CLI, .gemini, true
	// false
}

func ExampleNormalizeProviders() {
	fmt.Println(agentsh.NormalizeProviders([]string{"claude", "gemini", "claude"}))
	fmt.Println(agentsh.NormalizeProviders([]string{" Gemini CLI ", "nosuch", "claudecode", "claude_code"}))
	// Output:
	// [claude-code gemini-cli]
	// [gemini-cli claude-code]
}

func ExampleParseProvidersFlag() {
	for _, value := range []string{"codex,claude", "auto", "ALL", "", "codex,gemeni"} {
		fmt.Println(agentsh.ParseProvidersFlag(value))
	}
	// Output:
	// {providers [codex claude-code]} <nil>
	// {auto []} <nil>
	// {all []} <nil>
	// { []} no provider is named; give auto, all, or names separated by commas
	// { []} unknown provider "gemeni"; the nearest is "gemini"
}

func ExampleDetectProviders() {
	root, _ := os.MkdirTemp("", "repository")
	defer os.RemoveAll(root)
	_ = os.Mkdir(filepath.Join(root, ".codex"), 0o755)
	_ = os.WriteFile(filepath.Join(root, "CLAUDE.md"), nil, 0o644)

	fmt.Println(agentsh.DetectProviders(root))
	// Output: [codex claude-code] <nil>
}

func ExampleFormatProviders() {
	fmt.Println(agentsh.FormatProviders([]agentsh.Provider{agentsh.Codex, agentsh.ClaudeCode}))
	fmt.Println(agentsh.FormatProviders(nil))
	// Output:
	// Codex, Claude Code
	// (none)
}
