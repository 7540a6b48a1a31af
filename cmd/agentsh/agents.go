package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type agentsCmd struct {
	JSON bool `help:"Print the list as JSON."`
}

func (*agentsCmd) Help() string {
	return `Agents are listed in the order in which they are tried. Any of them may also name itself in AI_AGENT.

Examples:

    agentsh agents
    agentsh agents --json`
}

type agentEntry struct {
	ID          string   `json:"id"`
	Label       string   `json:"label"`
	Source      string   `json:"source"`
	Reach       string   `json:"reach"`
	Reason      string   `json:"reason,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
	Markers     string   `json:"markers,omitempty"`
	WeakMarkers string   `json:"weakMarkers,omitempty"`
	Harnesses   []string `json:"harnesses,omitempty"`
	Processes   []string `json:"processes,omitempty"`
	Files       []string `json:"repositoryFiles,omitempty"`
}

func describeAgent(m *rules.Module) agentEntry {
	entry := agentEntry{
		ID: m.Name, Label: m.Title(), Source: cmp.Or(m.Source, "built-in"), Aliases: m.Aliases,
		Reach: cmp.Or(m.Reach, rules.ByHook), Reason: m.Reason,
		Markers: m.Match.String(), WeakMarkers: m.Weak.String(), Files: m.Repository.Files,
	}
	for _, harness := range m.Harnesses {
		entry.Harnesses = slices.Compact(slices.Concat(entry.Harnesses, []string{cmp.Or(harness.Label, m.Title())}, harness.Covers))
		entry.Processes = slices.Concat(entry.Processes, harness.Names, harness.Scripts)
	}
	return entry
}

func (c *agentsCmd) Run() error {
	settings := loadConfig()
	if err := settings.Err(); err != nil {
		return exit.BadInput(err)
	}
	entries := []agentEntry{}
	for _, m := range settings.Catalog.Modules {
		if m.IsAgent() {
			entries = append(entries, describeAgent(m))
		}
	}
	if c.JSON {
		return printJSON(map[string]any{"agents": entries})
	}
	for _, entry := range entries {
		fmt.Printf("%s (%s)\n", entry.ID, entry.Label)
		for _, row := range [][2]string{
			{"reach", strings.TrimSuffix(entry.Reach+". "+entry.Reason, ". ")},
			{"markers", entry.Markers},
			{"with no terminal", entry.WeakMarkers},
			{"process", strings.Join(entry.Processes, ", ")},
			{"from", strings.TrimSuffix(entry.Source, "built-in")},
		} {
			if row[1] != "" {
				fmt.Printf("  %s: %s\n", row[0], row[1])
			}
		}
	}
	return nil
}
