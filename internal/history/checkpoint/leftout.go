package checkpoint

// An entry that is left out has no content, and holds three numbers in the place of its hash: the time
// of its last change, the mark of its status, and its inode. Release 1f12d31 noted at most the first.

// leaveOut keeps those numbers, so that the log and a rewind can tell that the name has changed.
func (n *node) leaveOut(why Kind) {
	n.Kind, n.Object = why, Hash{}
	order.PutUint64(n.Object[:], uint64(n.changed))
	order.PutUint64(n.Object[8:], n.mark)
	order.PutUint64(n.Object[16:], n.inode)
}

// Inode returns that of an entry that is left out, or 0.
func (e Entry) Inode() uint64 {
	if !e.Kind.hasStamp() {
		return 0
	}
	return order.Uint64(e.Object[16:])
}

// hasStamp is true of the kinds for which those numbers are kept.
func (k Kind) hasStamp() bool {
	return k == Skipped || k == TooLarge || k == Unreadable || k == Placeholder || k == Incomplete
}

// looksLike compares two entries that are left out for the same reason, as far as both have been noted.
// The time of a change is only the fallback, since a hard link alters it.
func (e Entry) looksLike(other Entry) bool {
	mark, otherMark := order.Uint64(e.Object[8:]), order.Uint64(other.Object[8:])
	switch {
	case e.Object == Hash{}, other.Object == Hash{}:
		return true
	case mark != 0 && otherMark != 0:
		return mark == otherMark
	}
	return order.Uint64(e.Object[:]) == order.Uint64(other.Object[:])
}

// sinceChanged returns the entry of a skipped name as it was before its last change, which looks like no other.
func (n *node) sinceChanged() Entry {
	then := node{Entry: n.Entry, mark: stampOf(int64(n.mark))}
	then.leaveOut(Skipped)
	return then.Entry
}
