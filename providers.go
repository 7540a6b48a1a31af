package agentsh

import (
	"strings"
	"sync"

	"github.com/agentsh/agentsh/internal/detect/rules"
)

// Provider is the id of an agent that has files of its own in a repository.
type Provider string

// The first three of [Providers].
const (
	Codex      Provider = "codex"
	ClaudeCode Provider = "claude-code"
	GeminiCLI  Provider = "gemini-cli"
)

var (
	registryOnce   sync.Once
	loadedRegistry *rules.Registry
)

func registry() *rules.Registry {
	registryOnce.Do(func() { loadedRegistry = rules.NewRegistry(catalog()) })
	return loadedRegistry
}

func ids(providers []rules.Provider) (list []Provider) {
	for _, p := range providers {
		list = append(list, Provider(p.ID))
	}
	return list
}

func (p Provider) details() (rules.Provider, bool) {
	for _, known := range registry().All {
		if known.ID == string(p) {
			return known, true
		}
	}
	return rules.Provider{Label: string(p)}, false
}

// Providers returns every provider: Codex, Claude Code and Gemini CLI, and then
// the others by id.
func Providers() []Provider { return ids(registry().All) }

// Valid reports whether p is exactly the id of a provider.
func (p Provider) Valid() bool {
	_, valid := p.details()
	return valid
}

// Label returns the name for people, such as "Claude Code", or else p itself.
func (p Provider) Label() string {
	details, _ := p.details()
	return details.Label
}

// MarkerDir returns the provider's folder in a repository, such as ".claude",
// or "" if it has none.
func (p Provider) MarkerDir() string {
	details, _ := p.details()
	for _, file := range details.Files {
		if dir, isDir := strings.CutSuffix(file, "/"); isDir {
			return dir
		}
	}
	return ""
}

// NormalizeProviders turns names as people type them, such as "claude" or
// "Gemini CLI", into ids. It keeps their order, and drops repeats and unknown names.
func NormalizeProviders(names []string) []Provider {
	known, _ := registry().Normalize(names)
	return ids(known)
}

// SelectionKind says how a --providers flag chooses.
type SelectionKind string

// The kinds of [Selection].
const (
	SelectAuto   SelectionKind = rules.Auto   // those that the repository is set up for
	SelectAll    SelectionKind = rules.All    // every provider
	SelectListed SelectionKind = rules.Listed // those in Selection.Providers
)

// Selection is the meaning of a --providers flag.
type Selection struct {
	Kind      SelectionKind
	Providers []Provider
}

// ParseProvidersFlag reads "auto", "all", or names separated by commas. An
// empty value is an error, and so is an unknown name: it suggests the nearest.
func ParseProvidersFlag(value string) (Selection, error) {
	kind, listed, err := registry().ParseFlag(value)
	return Selection{SelectionKind(kind), ids(listed)}, err
}

// DetectProviders returns the providers that have files in the folder root, in
// the order of [Providers]. It does not look above root.
func DetectProviders(root string) ([]Provider, error) {
	found, err := registry().Detect(root)
	return ids(found), err
}

// FormatProviders lists the labels, as in "Codex, Claude Code", or says "(none)".
func FormatProviders(providers []Provider) string {
	list := make([]rules.Provider, len(providers))
	for i, p := range providers {
		list[i], _ = p.details()
	}
	return rules.FormatProviders(list)
}
