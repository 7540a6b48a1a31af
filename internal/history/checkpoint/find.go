package checkpoint

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"slices"
	"strings"
)

// Match is a line of a log that an id leads to.
type Match struct {
	ID   string
	Step *Step
	Kind MatchKind
}

// MatchKind says what the id is of.
type MatchKind int

const (
	// OfStep is the line's own.
	OfStep MatchKind = iota
	// OfBetween is that of the time after the line.
	OfBetween
	// OfSession is its session's. The line is the newest of that in its project.
	OfSession
)

// BetweenID names what has changed after this checkpoint, and by no step.
func (s *Step) BetweenID() string {
	if s.IsEnd {
		return s.ID
	}
	after := idAfter([]byte(s.ID))
	return string(after[:])
}

// idAfter allocates nothing, since a search asks it of every line.
func idAfter(id []byte) (digits [8]byte) {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], crc32.ChecksumIEEE(id))
	hex.Encode(digits[:], sum[:])
	return digits
}

// mayMatch reports whether a line that has not been parsed may have an id that starts so.
func mayMatch(line, start []byte) bool {
	id, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"id":"`)), []byte(`"`))
	after := idAfter(id)
	_, session, _ := bytes.Cut(line, []byte(`session":"`))
	return bytes.HasPrefix(id, start) || bytes.HasPrefix(after[:], start) || bytes.HasPrefix(session, start)
}

// SessionID returns that for an agent and its own name of a conversation, which is not stored.
func SessionID(agent, conversation string) string { return KeyOf(agent + "\x00" + conversation)[:8] }

// Search returns all, of any project, whose id starts so. It parses only the lines that may match.
func (s *Store) Search(start string) (found []Match) {
	start = strings.ToLower(start)
	prefix := []byte(start)
	for _, sh := range s.shelves() {
		for _, project := range sh.projects() {
			seen := map[string]bool{}
			note := func(id string, step *Step, kind MatchKind) {
				if strings.HasPrefix(id, start) && !step.IsDamaged && !seen[id] {
					seen[id] = true
					found = append(found, Match{id, step, kind})
				}
			}
			for line := range lines(sh.of(project, "steps"), func(error) {}) {
				if !mayMatch(line, prefix) {
					continue
				}
				step := sh.parse(project, line)
				note(step.BetweenID(), step, OfBetween)
				note(step.ID, step, OfStep)
				note(step.Session, step, OfSession)
			}
		}
	}
	return found
}

// Find returns the lines whose own id starts so, each id once.
func (s *Store) Find(start string) (found []*Step) {
	for _, match := range s.Search(start) {
		isNew := !slices.ContainsFunc(found, func(other *Step) bool { return other.ID == match.ID })
		if isNew && match.ID == match.Step.ID {
			found = append(found, match.Step)
		}
	}
	return found
}
