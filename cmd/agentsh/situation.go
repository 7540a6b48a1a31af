package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/proc"
	"github.com/agentsh/agentsh/internal/profile"
	"github.com/agentsh/agentsh/internal/update"
)

// situation is what every command starts from.
type situation struct {
	dirs   places.Dirs
	config *config.Config
	*detect.Detector
}

func load() *situation { return loadFrom(places.Locate(os.LookupEnv)) }

// loadAtStart is load with the folders that the agent's shell started with.
func loadAtStart() *situation { return loadFrom(places.LocateAtStart(os.LookupEnv)) }

func loadFrom(dirs places.Dirs) *situation {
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

// prepareGuard gives an agent the shims, which lead to binary, and the programs that have
// rules. line is the command that its shell is about to run, if that is known. The
// error is what is wrong with a project file or a pack.
func (s *situation) prepareGuard(a *profile.Agent, binary, line string) error {
	g, dirs := s.guard(a.Module.Name), []string{workingDir()}
	// The line may enter another project, whose programs need their shims by then.
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) })
	for i := 1; i < len(words); i++ {
		if words[i-1] == "cd" || words[i-1] == "pushd" {
			dir := os.ExpandEnv(strings.Replace(words[i], "~", "$HOME", 1))
			if !filepath.IsAbs(dir) {
				dirs = append(dirs, filepath.Join(dirs[0], dir))
				dir = filepath.Join(dirs[max(len(dirs)-2, 0)], dir)
			}
			dirs = append(dirs, dir)
		}
	}
	policy, problems := g.Policy(dirs...)
	a.Ruled, a.Judged = g.Programs(g.Guard), policy.Denied()
	// A function makes `command -v` find a program that is not there, so those of a
	// pack get one only if the line may put them before the shims.
	if strings.Contains(line, "activate") || strings.Contains(line, "nvm ") || strings.Contains(line, "PATH") {
		for _, program := range g.Programs(policy) {
			if slices.Contains(words, program) && !slices.Contains(a.Judged, program) {
				a.Judged = append(a.Judged, program)
			}
		}
	}
	a.Shims = s.hooks().Shims(binary, g.Programs(s.config.AnyGuard().With(policy)))
	return problems
}
