package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/ui/exit"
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
	settings := loadConfig()
	if err := settings.Err(); err != nil {
		return exit.BadInput(err)
	}
	registry := rules.NewRegistry(&settings.Catalog)
	kind, chosen, err := registry.ParseFlag(c.Providers)
	if err != nil {
		return exit.BadInput(err)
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
		return exit.BadInput(err)
	}
	switch kind {
	case rules.Auto:
		chosen = found
	case rules.All:
		chosen = registry.All
	}
	shared := rules.HasFile(c.Dir, rules.SharedFile)
	if c.JSON {
		return printJSON(struct {
			Providers []rules.Provider `json:"providers"`
			AgentsMD  bool             `json:"agentsMd"`
		}{append([]rules.Provider{}, chosen...), shared})
	}
	fmt.Println(rules.FormatProviders(chosen))
	if shared {
		fmt.Println(rules.SharedFile, "is there too, for any agent that reads it.")
	}
	return nil
}
