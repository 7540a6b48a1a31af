package main

import (
	"cmp"
	"os"

	"github.com/agentsh/agentsh/internal/profile"
)

// page is PAGER under `agentsh run`, where the agent's own interface shares the variable.
func page(args []string) error {
	if s := loadAtStart(); s.OnPersonsTerminal() {
		return s.openForPerson(args, "less", "PAGER")
	}
	return runLine("cat", args, os.Environ())
}

// openForPerson runs the program that the person has in one of the variables, in their own environment.
func (s *situation) openForPerson(args []string, fallback string, variables ...string) error {
	person := profile.ForPerson(s.config, s.Named(""), s.World.Env, profile.Install{})
	env, line := person.Env.Over(s.World.Env), ""
	for _, name := range variables {
		if !profile.IsHelper(env.Get(name)) {
			line = cmp.Or(line, env.Get(name))
		}
	}
	return runLine(cmp.Or(line, fallback), args, person.Env.Apply(os.Environ()))
}
