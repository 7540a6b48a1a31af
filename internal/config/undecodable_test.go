package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// spoilings save a text so that each ? in it is no character.
var spoilings = map[string]func(string) string{
	"Latin-1":                func(s string) string { return strings.ReplaceAll(s, "?", "\xe9") },
	"Latin-1 after a mark":   func(s string) string { return files.ByteOrderMark + strings.ReplaceAll(s, "?", "\xe9") },
	"half a UTF-8 character": func(s string) string { return strings.ReplaceAll(s, "?", "\xe2\x82") },
	"replaced by an editor":  func(s string) string { return strings.ReplaceAll(s, "?", "\uFFFD") },
	"UTF-16 unmarked":        func(s string) string { return wide(strings.ReplaceAll(s, "?", "é"), false) },
	"half a UTF-16 character": func(s string) string {
		return strings.ReplaceAll(wide("\uFEFF"+s, false), "?\x00", "\x00\xd8")
	},
}

func forEachSpoiling(t *testing.T, test func(t *testing.T, spoil func(string) string)) {
	for name, spoil := range spoilings {
		t.Run(name, func(t *testing.T) { test(t, spoil) })
	}
}

func TestAnUndecodableSettingIsReportedAndTheOthersHold(t *testing.T) {
	forEachSpoiling(t, func(t *testing.T, spoil func(string) string) {
		for rule, want := range map[string]string{
			"protect = ['~/donn?es/**']":                 `config.toml:4: "protect" holds a character`,
			"protect = [\n'~/a', # caf?\n\"~/b?\",\n]":   `config.toml:6: "protect"`,
			"protect_branches = '''\ncaf?'''":            `config.toml:5: "protect_branches"`,
			"allow = ['git push caf?']":                  `config.toml:4: "allow"`,
			"[agent.claude]\nguard.deny = ['make caf?']": `config.toml:5: "deny"`,
			"[[agent.claude.guard.deny]]\ncommand='a ?'": `config.toml:5: "command"`,
			"[undo]\nskip = ['caf?']":                    `config.toml:5: "skip"`,
		} {
			c := Load(folder(t, map[string]string{FileName: spoil("keep = 'ls'\n[guard]\ndeny = ['halt']\n" + rule)}))
			scratch.Fails(t, c.Err(), want)
			scratch.Fails(t, c.RulesInDoubt, want)
			settings := c.For("claude_code")
			scratch.Equal(t, "whether the other rule holds", slices.Contains(settings.Guard.Denied(), "halt"), true)
			scratch.Equal(t, "the other setting", fmt.Sprint(settings.Keep), "[ls]")
			for _, allowed := range settings.Guard.Allow {
				scratch.Equal(t, "the words of the allowance", len(allowed), 3)
			}
		}
	})
}

func TestAnUndecodableRuleOfAProjectOrAPackIsReportedAndTheOthersHold(t *testing.T) {
	forEachSpoiling(t, func(t *testing.T, spoil func(string) string) {
		text := spoil("[guard]\ndeny = [\n'make caf?',\n'halt']\nprotect = ['donn?es']")
		project, err := ParseProject("/r", "f", files.Decode([]byte(text)))
		scratch.Fails(t, err, `f:3: "deny"`, `f:5: "protect"`)
		scratch.Equal(t, "the project's programs", fmt.Sprint(project.enabled().Denied()), "[make halt]")

		text = spoil("deny = [\n'halt',\n{ command = 'queue purge', unless = ['--essay?'] }]")
		pack, err := ParsePack("mine", "f", files.Decode([]byte(text)))
		scratch.Fails(t, err, `f:3: "unless"`)
		scratch.Equal(t, "the pack's rules", len(pack.Rules), 2)
	})
}

func TestAModuleWithAnUndecodableValueIsReportedAndStillKnown(t *testing.T) {
	const module = `{"name": "mine", "match": {"type": "anyOf", "conditions": [
		{"type": "env_set", "name": "MINE"},
		{"type": "env_value", "name": "TOOL", "value": "caf?"}]}}`
	forEachSpoiling(t, func(t *testing.T, spoil func(string) string) {
		c := Load(folder(t, map[string]string{
			"modules/mine.json": spoil(module),
			FileName:            "[agent.claud.guard]\ndeny = ['halt']",
		}))
		scratch.Fails(t, c.Err(), `mine.json:3: "value"`, `unknown agent "claud"`)
		scratch.Equal(t, "whether the agent is known", c.Catalog.Find("mine") != nil, true)
	})
}

func TestAnUndecodableCommentOrWordingIsHarmless(t *testing.T) {
	const lists = "# r?gles\n[guard] # ? \ndeny = [ # ? \n{ command = 'halt', reason = 'arr?t' }, # 'caf?'\n]\n"
	forEachSpoiling(t, func(t *testing.T, spoil func(string) string) {
		c := Load(folder(t, map[string]string{
			FileName:            spoil("prompt = 'caf? '\n" + lists),
			"modules/mine.json": spoil(`{"name": "mine", "label": "Caf?", "description": "caf?"}`),
		}))
		scratch.Equal(t, "the error", c.Err(), nil)
		scratch.Equal(t, "the programs", fmt.Sprint(c.For("").Guard.Denied()), "[halt]")
		_, err := ParseProject("/r", "f", files.Decode([]byte(spoil(lists))))
		scratch.Equal(t, "the project's error", err, nil)
	})
}
