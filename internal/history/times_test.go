package history

import (
	"testing"
	"time"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestTimes(t *testing.T) {
	now := time.Date(2026, 12, 27, 12, 0, 0, 0, time.UTC)
	for word, want := range map[string]string{
		"2d": "25 12:00:00", "1d2h": "26 10:00:00", "yesterday": "26 00:00:00", "123d": "", "d": "", "2dd": "",
		"5s": "27 11:59:55", "1h30m": "27 10:30:00", "9:05": "27 09:05:00", "14:05": "26 14:05:00",
		"25:00": "", "5": "", "-5m": "",
	} {
		got := ""
		if at, ok := parseTime(word, now); ok {
			got = at.Format("2 15:04:05")
		}
		scratch.Equal(t, word, got, want)
	}
}
