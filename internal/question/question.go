// Package question ends the wait of a program that asks on /dev/tty, where nobody can answer.
//
// Taking the terminal away would be simpler. But then Ctrl-C and a hangup would reach no command,
// and programs that only write there would fail. So a watcher looks on while a line runs, and
// does nothing unless a program is waiting for an answer. Only Linux shows that.
package question

import "time"

// Notice starts the line that tells of an interruption.
const Notice = "agentsh: interrupted "

// glance is the time between two looks at the terminal.
const glance = 100 * time.Millisecond

// Line is what is watched.
type Line struct {
	// Shell is the pid of the shell that runs it, and Terminal the path of that one's terminal.
	Shell    int
	Terminal string
	// IsTyped: a prompt follows it. Else the shell ends with it.
	IsTyped bool
	// Keeps reports whether the user lets a program wait.
	Keeps func(program string) bool
}

// wait describes a program that has /dev/tty open, and sleeps until the terminal has input.
type wait struct {
	// since is how long it has been seen to.
	since time.Duration
	// wantsLine: the terminal gathers a whole line, as for a password. Else it hands on each key.
	wantsLine bool
	// hasTimeout: it will go on by itself.
	hasTimeout bool
	// isSecret: the terminal shows nothing of what is typed.
	isSecret bool
	// hasOtherThreads, which may be at work. isAside: the main thread is one of those.
	hasOtherThreads, isAside bool
	// isStuck: the system shows that none of them is, and that none has a timer.
	isStuck bool
	// isAsTyped: it is the shell with the prompt, or the line itself has said </dev/tty.
	isAsTyped bool
}

// isQuestion reports whether only a person could end the wait.
func (w wait) isQuestion() bool {
	// A program that has asked the terminal itself, say for its colours, has its reply by then.
	const slowestReply = 2 * time.Second
	switch {
	case w.isAsTyped, w.hasTimeout:
		return false
	case w.isStuck && w.since >= slowestReply:
		return true // busy threads can look stuck at one glance, but not at twenty in a row
	case w.isAside && !w.isSecret:
		return false // as for "press Enter to stop"
	case w.wantsLine:
		return w.since >= glance
	case w.hasOtherThreads:
		return false // as for "press q to quit"
	}
	return w.since >= slowestReply
}
