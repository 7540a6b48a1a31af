package main

import (
	"errors"
	"os"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/update"
)

// situation is what every command starts from.
type situation struct {
	dirs   config.Dirs
	config *config.Config
	*detect.Detector
}

func load() *situation { return loadFrom(config.Locate(os.LookupEnv)) }

// loadAtStart is load with the folders that the agent's shell started with.
func loadAtStart() *situation { return loadFrom(config.LocateAtStart(os.LookupEnv)) }

func loadFrom(dirs config.Dirs) *situation {
	w, c := proc.Here(), config.Load(dirs.Config)
	return &situation{dirs, c, detect.New(&w, &c.Catalog)}
}

// problems are the bad files and settings, which most commands refuse to ignore.
func (s *situation) problems() error {
	return errors.Join(s.config.Err(), detect.CheckMode(s.World.Env))
}

func (s *situation) hooks() install.Hooks {
	return install.Hooks{Dirs: s.dirs, Binary: update.Executable(), Config: s.config}
}

// shims returns the folder of shims for an agent's commands, which lead to binary.
func (s *situation) shims(binary string) string { return s.hooks().Shims(binary, s.config.Denied()) }
