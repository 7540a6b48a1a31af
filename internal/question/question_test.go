package question

import (
	"testing"
	"time"
)

func TestWhichWaitsAreQuestions(t *testing.T) {
	for what, c := range map[string]struct {
		wait
		want bool
	}{
		"a password":                     {wait{wantsLine: true, since: glance}, true},
		"the same, beside other threads": {wait{wantsLine: true, since: glance, hasOtherThreads: true}, true},
		"the same, on any thread":        {wait{wantsLine: true, since: glance, isAside: true, isSecret: true}, true},
		"Enter to stop a running build":  {wait{wantsLine: true, since: time.Hour, isAside: true}, false},
		"one that was only just seen":    {wait{wantsLine: true}, false},
		"one with a timeout":             {wait{wantsLine: true, since: time.Hour, hasTimeout: true}, false},
		"a typed </dev/tty":              {wait{wantsLine: true, since: time.Hour, isAsTyped: true}, false},
		"a key":                          {wait{since: 2 * time.Second}, true},
		"an idle event loop's key":       {wait{since: 2 * time.Second, hasOtherThreads: true, isAside: true, isStuck: true}, true},
		"one that is idle for a moment":  {wait{wantsLine: true, since: glance, isAside: true, isStuck: true}, false},
		"a slow terminal's reply":        {wait{since: time.Second}, false},
		"a key to quit a running build":  {wait{since: time.Hour, hasOtherThreads: true}, false},
	} {
		if c.isQuestion() != c.want {
			t.Errorf("%s: want %v", what, c.want)
		}
	}
}
