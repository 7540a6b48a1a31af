package exit

import (
	"errors"
	"fmt"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestCodes(t *testing.T) {
	failure := errors.New("it failed")
	for want, err := range map[int]error{0: Answer(true), No: failure, Usage: BadInput(failure), Refused: fmt.Errorf("wrapped: %w", Error{Refused, failure})} {
		scratch.Equal(t, fmt.Sprint(err), Of(err).Code, want)
	}
	scratch.Equal(t, "the message of a plain no", Of(Answer(false)).Err, nil)
}

func TestEachJoinedErrorGetsALine(t *testing.T) {
	scratch.Equal(t, "the message", Message(errors.Join(errors.New("a"), errors.Join(errors.New("b")))), "agentsh: a\nagentsh: b")
}
