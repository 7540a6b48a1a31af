package update

import (
	"strings"
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
)

func TestPolicy(t *testing.T) {
	const both = "AGENT_TD_AUTO_UPDATE=true AGENT_TD_AUTO_UPDATE_ON_START=true"
	for _, c := range []struct {
		auto bool
		env  string
		days time.Duration // 0 for off
	}{
		{false, "", 0},
		{false, "AGENT_TD_AUTO_UPDATE=true", 0},
		{false, "AGENT_TD_AUTO_UPDATE_ON_START=true", 0},
		{false, both, 7},
		{false, both + " AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS=2", 2},
		{false, both + " AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS=soon", 0},
		{true, "", 7},
		{true, "AGENT_TD_AUTO_UPDATE=false", 0},
	} {
		on, interval, err := Policy(config.Update{Auto: c.auto, IntervalDays: 7}, proc.EnvOf(strings.Fields(c.env)...))
		if on != (c.days > 0) || interval != c.days*day || (err != nil) != strings.Contains(c.env, "soon") {
			t.Errorf("%+v: got %t, %v, %v", c, on, interval, err)
		}
	}
}

func TestWhenAnAttemptIsDue(t *testing.T) {
	log, now := Log{Dir: t.TempDir()}, time.Unix(1e9, 0)
	for _, step := range []struct {
		wait          time.Duration
		due, succeeds bool
	}{
		{0, false, false}, // only starts the clock
		{6 * day, false, false},
		{day, true, false},
		{Retry - time.Minute, false, false},
		{time.Minute, true, true},
		{6 * day, false, false},
		{-30 * day, true, true},
	} {
		now = now.Add(step.wait)
		if due := log.Begin(now, 7*day); due != step.due {
			t.Fatalf("%+v: due is %t", step, due)
		}
		if step.succeeds && log.Record(now, true) != nil {
			t.Fatal("cannot record")
		}
	}
}
