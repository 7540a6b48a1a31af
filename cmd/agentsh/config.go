package main

import (
	"os"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/places"
)

// loadConfig reads the user's settings and modules.
func loadConfig() *config.Config { return config.Load(places.Locate(os.LookupEnv).Config) }
