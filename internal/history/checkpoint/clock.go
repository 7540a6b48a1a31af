package checkpoint

import "time"

// A checkpoint is finished from the names that have not changed since its step began. A file server stamps
// its files by a clock of its own, which may be behind. So there a name must be as the step's own scan saw it.

// missedEntry returns that of a name which there was no time to store.
func (r *recorder) missedEntry(n *node) Entry {
	e := Entry{Name: n.Name, Kind: Missed}
	if r.hasOwnClock && n.HasContent() {
		order.PutUint64(e.Object[:], n.stamp)
	}
	return e
}

func (r *recorder) isUnchangedSince(then Entry, now *node, at time.Time) bool {
	if !r.hasOwnClock {
		return now.changed < at.UnixNano()
	}
	return then.Kind == Missed && now.stamp != 0 && order.Uint64(then.Object[:]) == now.stamp
}
