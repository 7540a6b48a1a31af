package cmdline

import (
	"reflect"
	"testing"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestALineThatIsParsedOnceGivesTheSameAnswers(t *testing.T) {
	plain := Line{Text: `a=1; rm ~/{b,c} $a $D; eval 'ls {1..2}'; sh -c 'cat $D'`}
	once := plain.ParsedOnce()
	for _, env := range []proc.Env{proc.EnvOf("HOME=/h", "D=d"), proc.EnvOf("HOME=/other")} {
		plain.Env, once.Env = env, env
		if got, want := once.Unwrapped(), plain.Unwrapped(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	scratch.Equal(t, "the texts that were parsed", len(once.trees), 3)
	first, _ := once.parse(once.Text)
	again, _ := once.parse(once.Text)
	scratch.Equal(t, "the tree", again[0], first[0])
}
