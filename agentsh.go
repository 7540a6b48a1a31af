// Package agentsh tells a command-line tool who is calling and who reads its
// output, by the same rules as the agentsh command.
//
//   - [Detect] says whether an AI coding agent runs the program.
//   - [IsInteractive] says whether the program may ask a question.
//   - [DetectOutput] says whether stdout goes straight to an agent.
//   - [DetectProviders] says which agents a repository is set up for.
//
// Every answer is a hint for choosing defaults, never a security boundary.
//
// Importing the package reads no file and does no work. A call reads the
// user's agentsh configuration, if there is any, and passes over a bad file.
// All functions are safe for concurrent use.
//
// What is exported here stays compatible. The set of known agents grows.
package agentsh

import (
	"os"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/detect/rules"
	"github.com/agentsh/agentsh/internal/places"
)

// Profile says who is calling.
type Profile struct {
	IsAgent bool `json:"isAgent"`
	// Name is the value of AI_AGENT, or else the id of the agent that was
	// detected, such as "claude_code". It is empty for a person.
	Name string `json:"name,omitempty"`
}

// Detect says whether an AI coding agent runs this program.
func Detect() Profile {
	w := proc.Here()
	verdict := detect.New(&w, catalog()).Verdict()
	return Profile{IsAgent: verdict.IsAgent, Name: verdict.Name}
}

func catalog() *rules.Catalog { return &config.Load(places.Locate(os.LookupEnv).Config).Catalog }
