package checkpoint

import (
	"bytes"
	"fmt"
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
	return idAfter([]byte(s.ID))
}

func idAfter(id []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(id)) }

// SessionID returns that for an agent and its own name of a conversation, which is not stored.
func SessionID(agent, conversation string) string { return KeyOf(agent + "\x00" + conversation)[:8] }

// Search returns all, of any project, whose id starts so. It parses only the lines that may match.
func (s *Store) Search(start string) (found []Match) {
	start = strings.ToLower(start)
	ofSession := []byte(`"session":"` + start)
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
				id, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"id":"`)), []byte(`"`))
				if !bytes.HasPrefix(id, []byte(start)) && !strings.HasPrefix(idAfter(id), start) && !bytes.Contains(line, ofSession) {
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
