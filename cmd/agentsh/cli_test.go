package main

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestANameThatIsNotUTF8ArrivesAsItWasTyped(t *testing.T) {
	const name = "caf\xe9"
	parser, err := newParser()
	scratch.Equal(t, "the error", err, nil)
	_, err = parser.Parse([]string{"rewind", "start", name, "--to", name})
	scratch.Equal(t, "the error", err, nil)
	rewind := parser.Model.Target.Interface().(cli).Rewind
	scratch.Equal(t, "the path", rewind.Paths[0], name)
	scratch.Equal(t, "the folder", rewind.To, name)

	diff := parseDiffAlone([]string{"diff", name}).Model.Target.Interface().(diffCmd)
	scratch.Equal(t, "the path of a diff", diff.When, name)
}
