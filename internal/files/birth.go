package files

import "time"

// Birth is a folder's number and the time at which it was made. A number alone is used again.
type Birth struct {
	Number uint64
	Time   time.Time
}

// IsKnown is false of the zero Birth.
func (b Birth) IsKnown() bool { return !b.Time.IsZero() }
