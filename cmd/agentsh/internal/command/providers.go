package command

import (
	"cmp"
	"fmt"
	"os"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/provider"
)

type providersCmd struct {
	Dir       string `arg:"" optional:"" help:"The folder to look in. By default, the enclosing repository's root or else the current directory."`
	Providers string `default:"auto" placeholder:"auto|all|LIST" help:"Detect them, take all, or take the names in a comma-separated list."`
	JSON      bool   `help:"Print the list as JSON."`
}

func (*providersCmd) Help() string {
	return `Examples:

    agentsh providers
    agentsh providers ~/src/shop --json
    agentsh providers --providers claude,gemini`
}

func (c *providersCmd) Run() error {
	s := load()
	if err := s.config.Err(); err != nil {
		return BadInput(err)
	}
	registry := provider.NewRegistry(s.Catalog)
	kind, chosen, err := registry.ParseFlag(c.Providers)
	if err != nil {
		return BadInput(err)
	}
	if c.Dir == "" {
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		c.Dir = cmp.Or(files.RepositoryRoot(here), here)
	}
	found, err := registry.Detect(c.Dir)
	if err != nil {
		return BadInput(err)
	}
	switch kind {
	case provider.Auto:
		chosen = found
	case provider.All:
		chosen = registry.All
	}
	shared := provider.Has(c.Dir, provider.SharedFile)
	if c.JSON {
		return printJSON(struct {
			Providers []provider.Provider `json:"providers"`
			AgentsMD  bool                `json:"agentsMd"`
		}{append([]provider.Provider{}, chosen...), shared})
	}
	fmt.Println(provider.Format(chosen))
	if shared {
		fmt.Println(provider.SharedFile, "is there too, for any agent that reads it.")
	}
	return nil
}
