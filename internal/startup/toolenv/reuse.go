package toolenv

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// question is something that a tool is asked about a project.
type question struct {
	tool, project string
	// topic tells a tool's questions apart.
	topic string
	// sources are the files that the tool runs. After a change to one, a slow tool gets another try.
	sources []string
	// state is all else that the answer is known to depend on, beforehand.
	state []string
	// mayReuse is false if the answer could go stale unnoticed.
	mayReuse bool
	ask      func() (answer, error)
}

type answer struct {
	Additions additions
	Trusted   bool
	// Watched are more files that it depends on, which only the tool knew. Stamp is theirs.
	Watched []string
	Stamp   uint64
	// isPassing: it is not to be reused.
	isPassing bool
}

// inquiry is a question in one run.
type inquiry struct {
	question
	// turn is a lock, held by the command that asks the tool. The others wait for its answer.
	turn string
	// answered holds for the same incoming variables only, and timedOut for any.
	answered, timedOut entry
}

// answerTo asks the tool, unless this run has its answer or has found it too slow.
func (c Command) answerTo(q question) (answer, error) {
	run := c.Run()
	shelf, err := shelfFor(c.Dirs, q.tool, run)
	if err != nil {
		return q.ask()
	}
	incoming := c.incoming()
	sources := files.Stamp(q.sources)
	in := inquiry{
		question: q,
		turn:     shelf.path(q.project),
		answered: shelf.entry([]any{q.project, q.topic, incoming}, sources, files.Stamp(q.state)),
		timedOut: shelf.entry([]any{q.project, "slow"}, sources),
	}
	if !q.mayReuse || !run.isKnown() {
		shelf.sweep()
		return in.unlessSlow(q.ask)
	}
	if earlier, isCurrent := in.earlier(); isCurrent {
		return earlier, nil
	}
	shelf.sweep()
	return in.askInTurn()
}

func (in inquiry) earlier() (a answer, isCurrent bool) {
	if !in.answered.read(&a) {
		return a, false
	}
	return a, a.Stamp == files.Stamp(a.Watched)
}

func (in inquiry) unlessSlow(ask func() (answer, error)) (answer, error) {
	var slow tooSlow
	if in.timedOut.read(&slow) {
		return answer{}, fmt.Errorf("%w for an earlier command", slow)
	}
	a, err := ask()
	if errors.As(err, &slow) {
		in.timedOut.write(slow)
	}
	return a, err
}

func (in inquiry) askInTurn() (answer, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit+time.Second)
	defer cancel()
	release := waitForTurn(ctx, in.turn)
	defer release()
	if earlier, isCurrent := in.earlier(); isCurrent {
		return earlier, nil
	}
	if ctx.Err() != nil {
		return answer{}, tooSlow(limit)
	}
	in.answered.remove()
	a, err := in.unlessSlow(in.askNotingEarly)
	if err == nil && !a.isPassing {
		a.Stamp = files.Stamp(a.Watched)
		in.answered.write(a)
	}
	return a, err
}

// askNotingEarly calls the tool slow before its time is up. A harness with less patience than
// ours would else kill one command after the other, each before it could note anything.
func (in inquiry) askNotingEarly() (answer, error) {
	early := limit / 3
	noted := make(chan struct{})
	timer := time.AfterFunc(early, func() {
		in.timedOut.write(tooSlow(early))
		close(noted)
	})
	a, err := in.ask()
	if timer.Stop() {
		return a, err
	}
	<-noted
	if err == nil {
		in.timedOut.remove()
	}
	return a, err
}
