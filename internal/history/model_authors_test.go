//go:build unix

package history

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A spot is one line of a shared file, or with a line of 0 a whole file that comes and goes.
type spot struct {
	file string
	line int
}

// texts has each spot's text. A whole file with none is absent.
type texts map[spot]string

// A write is one author's change of one spot. A person's has no session and no step.
type write struct {
	spot
	session, step string
	was, is       string
}

// team is the model with a person and two agents, all of whom change the same few files.
type team struct {
	*model
	agents []*fixture
	spots  []spot
	writes []write
}

const sharedFiles = "seq -f 'line %g' 12 >a; mkdir d; cp a d/b"

func newTeam(t *testing.T, seed uint64) *team {
	f := newFixture(t, sharedFiles)
	m := &team{model: &model{fixture: f, random: rand.New(rand.NewPCG(seed, 32))}}
	m.agents = []*fixture{f.as("one"), f.as("two")}
	m.spots = []spot{{"x", 0}, {"d/y", 0}}
	// Changes of neighbouring lines would clash.
	for line := 1; line <= 12; line += 3 {
		m.spots = append(m.spots, spot{"a", line}, spot{"d/b", line})
	}
	return m
}

func (m *team) texts() texts {
	now := texts{}
	for _, s := range m.spots {
		if m.picture()[s.file] != "" {
			now[s] = strings.Split(m.Read("p/"+s.file), "\n")[max(s.line-1, 0)]
		} else {
			now[s] = ""
		}
	}
	return now
}

// change has somebody change a spot. agent is nil for the person.
func (m *team) change(agent *fixture) {
	w := write{spot: m.spots[m.random.IntN(len(m.spots))], is: fmt.Sprint("text ", len(m.writes))}
	w.was = m.texts()[w.spot]
	script := fmt.Sprintf("sed '%ds/.*/%s/' %s >../new; cat ../new >%[3]s", w.line, w.is, w.file)
	if w.line == 0 {
		script = fmt.Sprintf("echo %s >%s", w.is, w.file)
	}
	switch {
	case agent == nil:
		m.sh(script)
	case m.random.IntN(2) == 0:
		w.session = agent.actor.Session
		w.step = agent.step(script)
	default:
		w.session = agent.actor.Session
		w.step = agent.edit(w.file, script)
	}
	m.writes = append(m.writes, w)
	m.tell(fmt.Sprintf("%+v", w))
}

// without returns the texts once some writes are taken back, and the files in which
// a write that stays has replaced one of them.
func (m *team) without(goes func(index int, w write) bool) (wanted texts, clashes map[string]bool) {
	wanted, clashes = m.texts(), map[string]bool{}
	for i, w := range slices.Backward(m.writes) {
		switch {
		case !goes(i, w):
		case wanted[w.spot] == w.is:
			wanted[w.spot] = w.was
		default:
			clashes[w.file] = true
		}
	}
	return wanted, clashes
}

// check holds a restore against the model, and takes it back, so that the model's writes stand again.
func (m *team) check(wanted texts, mustFail bool, do func() (*Result, error)) {
	before := m.picture()
	result, err := do()
	if got := m.texts(); !maps.Equal(got, wanted) || (err != nil) != mustFail {
		m.fail("the files are %v, and not %v; the error is %v", got, wanted, err)
	}
	if len(before.differences(m.picture())) > 0 {
		m.takeBack(result.TakeBack, before)
	}
}

// undoOf takes back a step or a session. With one clash, nothing is changed.
func (m *team) undoOf(id string) {
	m.tell("undo", id)
	wanted, clashes := m.without(func(_ int, w write) bool { return w.step == id || w.session == id })
	if len(clashes) > 0 {
		wanted = m.texts()
	}
	m.check(wanted, len(clashes) > 0, func() (*Result, error) { return m.undo(idMark + id) })
}

// rewindTo takes back the agents' writes from one on. A file with a clash stays as it is.
func (m *team) rewindTo(first int) {
	id := m.writes[first].step
	m.tell("rewind", id)
	wanted, clashes := m.without(func(i int, w write) bool { return i >= first && w.step != "" })
	for s, text := range m.texts() {
		if clashes[s.file] {
			wanted[s] = text
		}
	}
	m.check(wanted, len(clashes) > 0, func() (*Result, error) { return m.rewind(id) })
}

func (m *team) act() {
	m.change(append(m.agents, nil)[m.random.IntN(3)])
	at := m.random.IntN(len(m.writes))
	if m.writes[at].step == "" {
		return
	}
	switch m.random.IntN(6) {
	case 0:
		m.undoOf(m.writes[at].step)
	case 1:
		m.undoOf(m.writes[at].session)
	case 2:
		m.rewindTo(at)
	}
}

func TestAPersonAndTwoAgentsAgreeWithTheModel(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newTeam(t, seed)
			m.change(m.agents[0])
			for range 14 {
				m.act()
			}
		})
	}
}
