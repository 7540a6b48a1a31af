package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/ui/names"
)

// SharedFile is read by many agents, and so is credited to none.
const SharedFile = "AGENTS.md"

// Provider is an agent that has files of its own in a repository.
type Provider struct {
	ID     string   `json:"id"`
	Label  string   `json:"label"`
	Files  []string `json:"-"`
	module string
}

// Registry is the providers of a catalog, in their order.
type Registry struct {
	All     []Provider
	catalog *Catalog
}

// NewRegistry collects the modules that name repository files.
func NewRegistry(catalog *Catalog) *Registry {
	r := &Registry{catalog: catalog}
	for _, m := range catalog.Modules {
		if len(m.Repository.Files) == 0 {
			continue
		}
		// A user's module adds its files to a built-in one of the same name.
		if at := r.index(m.Name); at >= 0 {
			r.All[at].Files = slices.Concat(m.Repository.Files, r.All[at].Files)
			continue
		}
		main := catalog.Find(m.Name)
		id := cmp.Or(main.Repository.ID, m.Repository.ID, m.Name)
		r.All = append(r.All, Provider{id, main.Title(), m.Repository.Files, m.Name})
	}
	order := func(p Provider) int { return cmp.Or(catalog.Find(p.module).Repository.Order, math.MaxInt32) }
	slices.SortFunc(r.All, func(a, b Provider) int { return cmp.Or(cmp.Compare(order(a), order(b)), strings.Compare(a.ID, b.ID)) })
	return r
}

func (r *Registry) index(module string) int {
	return slices.IndexFunc(r.All, func(p Provider) bool { return p.module == module })
}

// Resolve returns the provider that a person means by name.
func (r *Registry) Resolve(name string) (Provider, error) {
	m := r.catalog.Find(name)
	if m == nil {
		var known []string
		for _, p := range r.All {
			known = append(append(known, p.ID), r.catalog.Find(p.module).Aliases...)
		}
		nearest, _ := names.Nearest(name, known)
		return Provider{}, fmt.Errorf("unknown provider %q; the nearest is %q", name, nearest)
	}
	if at := r.index(m.Name); at >= 0 {
		return r.All[at], nil
	}
	return Provider{}, fmt.Errorf("%s has no files of its own in a repository, so it is not a provider", m.Title())
}

// Normalize resolves names, in the order given and each provider once. The
// error is about the names that it left out.
func (r *Registry) Normalize(list []string) (providers []Provider, err error) {
	for _, name := range list {
		p, unknown := r.Resolve(strings.TrimSpace(name))
		if unknown != nil {
			err = errors.Join(err, unknown)
		} else if !slices.ContainsFunc(providers, func(seen Provider) bool { return seen.ID == p.ID }) {
			providers = append(providers, p)
		}
	}
	return providers, err
}

// The kinds of selection that a --providers flag makes.
const (
	Auto   = "auto"
	All    = "all"
	Listed = "providers"
)

// ParseFlag reads "auto", "all", or names separated by commas.
func (r *Registry) ParseFlag(value string) (kind string, listed []Provider, err error) {
	if kind = strings.ToLower(strings.TrimSpace(value)); kind == Auto || kind == All {
		return kind, nil, nil
	}
	list := slices.DeleteFunc(strings.Split(value, ","), func(name string) bool { return strings.TrimSpace(name) == "" })
	if len(list) == 0 {
		return "", nil, errors.New("no provider is named; give auto, all, or names separated by commas")
	}
	if listed, err = r.Normalize(list); err != nil {
		return "", nil, err
	}
	return Listed, listed, nil
}

// Detect returns the providers that have a file in the folder root.
func (r *Registry) Detect(root string) (found []Provider, err error) {
	if _, err := os.Stat(root + string(filepath.Separator) + "."); err != nil {
		return nil, fmt.Errorf("cannot look into %s: %w", root, errors.Unwrap(err))
	}
	for _, p := range r.All {
		if slices.ContainsFunc(p.Files, func(file string) bool { return HasFile(root, file) }) {
			found = append(found, p)
		}
	}
	return found, nil
}

// HasFile reports whether root holds file, as a directory if that ends in a slash.
func HasFile(root, file string) bool {
	info, err := os.Stat(filepath.Join(root, file))
	return err == nil && (info.IsDir() || !strings.HasSuffix(file, "/"))
}

// FormatProviders lists the labels for people.
func FormatProviders(providers []Provider) string {
	var labels []string
	for _, p := range providers {
		labels = append(labels, p.Label)
	}
	return cmp.Or(strings.Join(labels, ", "), "(none)")
}
