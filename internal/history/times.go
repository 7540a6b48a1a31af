package history

import (
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// parseTime reads a time ago, such as 20m or 2d, the start of today or yesterday,
// or the last time that the clock showed one such as 14:05.
func parseTime(word string, now time.Time) (at time.Time, ok bool) {
	today := func(hour, minute, second int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day(), hour, minute, second, 0, now.Location())
	}
	switch word {
	case "today":
		return today(0, 0, 0), true
	case "yesterday":
		return today(0, 0, 0).AddDate(0, 0, -1), true
	}
	if ago, ok := parseAgo(word); ok {
		return now.Add(-ago), true
	}
	for _, layout := range []string{"15:04", "15:04:05"} {
		clock, err := time.Parse(layout, word)
		if err != nil {
			continue
		}
		at = today(clock.Clock())
		if at.After(now) {
			at = at.AddDate(0, 0, -1)
		}
		return at, true
	}
	return at, false
}

// parseAgo adds days to what Go reads. Three digits and a d are an id.
func parseAgo(word string) (ago time.Duration, ok bool) {
	count, rest, hasDays := strings.Cut(word, "d")
	if !hasDays {
		ago, err := time.ParseDuration(word)
		return ago, err == nil && ago >= 0 && word != "0"
	}
	days, err := strconv.ParseUint(count, 10, 8)
	if err != nil || looksLikeID(word) {
		return 0, false
	}
	if rest == "" {
		return time.Duration(days) * day, true
	}
	ago, ok = parseAgo(rest)
	return time.Duration(days)*day + ago, ok
}
