package effect

import (
	"encoding/json"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestAGuessIsNeverAHarm(t *testing.T) {
	sure := Of(File{}, "/a", "")
	sure.Harm, sure.Git = &Harm{What: "rm"}, []Repository{{}}
	guess := sure.AtMost(Guessed)
	if guess.Harm != nil || len(guess.Files) != 1 || guess.Files[0].Certainty != Guessed || !guess.Git[0].Guessed {
		t.Errorf("got %+v", guess)
	}
	scratch.Equal(t, "the first effect's file", sure.Files[0].Certainty, Sure)
}

func TestALineIsNamedAfterItsFirstCommandThatLosesAnything(t *testing.T) {
	var line Effect
	line.Add(Effect{Command: "mv", Files: []File{{Path: "/a", Fate: Moved}}})
	scratch.Equal(t, "whether a move is empty", line.IsEmpty(), true)
	line.Add(Effect{Command: "rm", Files: []File{{Path: "/b"}}})
	line.Add(Effect{Command: "cp", Files: []File{{Path: "/c", Fate: Overwritten}}})
	scratch.Equal(t, "the name", line.Command, "rm")
}

func TestAPathThatIsNoTextSurvivesJSON(t *testing.T) {
	var back Path
	text, _ := json.Marshal(Path("caf\xe9\n"))
	scratch.Equal(t, "the error", json.Unmarshal(text, &back), nil)
	scratch.Equal(t, "the path", back, "caf\xe9\n")
}
