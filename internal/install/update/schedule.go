// Package update is the part of updating that every shell may need: which build
// this is, and when an automatic update is due. It has no network code.
package update

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
)

// The variables of the agent-terminal-detection plugin.
const (
	AllowVariable    = "AGENT_TD_AUTO_UPDATE"
	onStartVariable  = "AGENT_TD_AUTO_UPDATE_ON_START"
	intervalVariable = "AGENT_TD_AUTO_UPDATE_INTERVAL_DAYS"
)

// Retry is the wait after an attempt that failed.
const Retry = 6 * time.Hour

const day = 24 * time.Hour

func isTrue(value string) bool {
	return slices.Contains([]string{"true", "1", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// Allowed reports whether the plugin's variable allows updates.
func Allowed(env proc.Env) bool { return isTrue(env.Get(AllowVariable)) }

// Policy reports whether the user has opted in, and to what interval. A
// variable that is set wins over the file.
func Policy(settings config.Update, env proc.Env) (on bool, interval time.Duration, err error) {
	flag := func(name string) bool {
		if value := env.Get(name); value != "" {
			return isTrue(value)
		}
		return settings.Auto
	}
	if !flag(AllowVariable) || !flag(onStartVariable) {
		return false, 0, nil
	}
	days := settings.IntervalDays
	if value := strings.TrimSpace(env.Get(intervalVariable)); value != "" {
		if days, err = strconv.Atoi(value); err != nil || days < 0 || days > config.MaxIntervalDays {
			return false, 0, fmt.Errorf("%s must be a whole number of days, from 0 to %d", intervalVariable, config.MaxIntervalDays)
		}
	}
	return true, time.Duration(days) * day, nil
}

// Log is the record of attempts, in the state folder. It is data, and never sourced.
type Log struct{ Dir string }

func (l Log) attemptPath() string { return filepath.Join(l.Dir, "update-attempt") }
func (l Log) outcomePath() string { return filepath.Join(l.Dir, "update-outcome") }

// Record notes an attempt.
func (l Log) Record(now time.Time, succeeded bool) error {
	return files.Write(l.attemptPath(), fmt.Appendf(nil, "%d %t\n", now.Unix(), succeeded), 0o600)
}

// Begin reports whether an attempt is due, and if so records it as failed until
// it says otherwise. The very first call only starts the clock.
func (l Log) Begin(now time.Time, interval time.Duration) bool {
	var seconds int64
	var succeeded bool
	text, _ := files.Read(l.attemptPath())
	if _, err := fmt.Sscan(string(text), &seconds, &succeeded); err != nil && interval > 0 {
		_ = l.Record(now, true)
		return false
	}
	if !succeeded {
		interval = min(interval, Retry)
	}
	// A record from the future, after a change of the clock, must not stop updates.
	since := now.Sub(time.Unix(seconds, 0))
	return (since >= interval || since < -day) && l.Record(now, false) == nil
}

// Leave keeps a message for the next shell.
func (l Log) Leave(message string) error { return files.Write(l.outcomePath(), []byte(message), 0o600) }

// Take returns the message, to one caller only however many ask at once.
func (l Log) Take() string {
	claimed := l.outcomePath() + "." + strconv.Itoa(os.Getpid())
	if os.Rename(l.outcomePath(), claimed) != nil {
		return ""
	}
	message, _ := files.Read(claimed)
	_ = os.Remove(claimed)
	return string(message)
}
