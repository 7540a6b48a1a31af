package checkpoint

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

const day = 24 * time.Hour

// Pruning is what goes from a shelf, and why.
type Pruning struct {
	// Outdated are the ids of the steps that are older than `days`. They leave the log.
	Outdated map[string]bool
	// Expired are those of steps that stay in the log without their files.
	Expired map[string]bool
	// Freed are the versions whose content makes room. The steps that name them stay.
	Freed map[Hash]Reason
	// allowances is what the files of a project, by its key, may take if some of its present ones had to go.
	allowances map[string]int64
}

// Reason says why a version is freed. Those of a lower number go first.
type Reason int

const (
	// OldOutput is an earlier version of a build's file, and PresentOutput the one that is there.
	OldOutput Reason = iota
	PresentOutput
	// OldBulk is a version of a large or ignored file that has two later ones.
	OldBulk
	// RecentBulk is the present one, the one before it, or the one at `start`.
	RecentBulk
	// LostBulk is the last of such a file before it was deleted or emptied.
	LostBulk
	// IdleSource is a file that is still there, in a project that has been left for another.
	IdleSource
	// OldSource is an earlier version of any other file, and StartSource the one at `start`.
	OldSource
	StartSource
	// never is for the present sources of the project at work.
	never
)

// Prune drops the steps that are too old, and frees content until the checkpoints fit into their share of the space.
// It returns why a shelf was left as it is.
func (s *Store) Prune(share func() int64) (err error) {
	for _, sh := range s.shelves() {
		if s.isPruningDue(sh, share) {
			err = errors.Join(err, s.prune(sh, share()))
		}
	}
	return err
}

func (s *Store) prune(sh shelf, share int64) error {
	sh.resetUsage(sh.used())
	s.cutCopies(sh)
	inv := s.inventoryOf(sh)
	// A command may have left another copy meanwhile.
	if bytes.Contains(inv.usage, []byte(isDue)) {
		defer sh.askForPruning()
	}
	plan := inv.plan(share)
	err := inv.collect(plan.edit, plan.Freed)
	if err != nil {
		// The next try comes in a few hours, and not with each command.
		sh.resetUsage(inv.size())
		return err
	}
	for _, project := range sh.projects() {
		if allowance, has := plan.allowances[project.Key]; has {
			_ = files.WriteCache(sh.of(project, "allowance"), strconv.AppendInt(nil, allowance, 10))
		} else if sh.used() < share/2 {
			_ = os.Remove(sh.of(project, "allowance"))
		}
	}
	s.keepReserve(sh)
	files.SkipInBackups(filepath.Dir(string(sh)))
	return nil
}

func (p *Pruning) edit(step *Step) (stays bool) {
	if p.Expired[step.ID] {
		step.IsExpired, step.Tree, step.Missed = true, Hash{}, 0
		step.setGit(recordedGit{})
	}
	return !p.Outdated[step.ID]
}

// plan notes in the inventory what the steps need that stay.
func (inv *inventory) plan(share int64) *Pruning {
	p := &Pruning{Outdated: map[string]bool{}, Expired: map[string]bool{}, Freed: map[Hash]Reason{}, allowances: map[string]int64{}}
	logs := map[Project][]*Step{}
	for _, project := range inv.projects() {
		steps := inv.stepsOf(project)
		p.dropOutdated(steps, time.Now().Add(-time.Duration(inv.Days)*day))
		logs[project] = slices.DeleteFunc(steps, func(step *Step) bool { return !p.edit(step) })
		for _, step := range logs[project] {
			inv.needAllOf(step)
		}
	}
	limit := min(share, files.HalfOfRoom(string(inv.shelf), inv.size()))
	if books := inv.ledger(); books.total > limit-limit/10 {
		// Going a little below the limit spares the next commands this work.
		p.makeRoom(books, logs, limit-limit/5)
	}
	return p
}

// dropOutdated leaves one step without its files where a stretch of work began too long ago,
// so that a later one is not taken for its `start`.
func (p *Pruning) dropOutdated(steps []*Step, before time.Time) {
	var newer *Step
	for _, step := range steps {
		switch {
		case step.IsDamaged:
			continue
		case !step.Time.Before(before):
		case newer != nil && !newer.Time.Before(before) && newer.Follows(step):
			p.Expired[step.ID] = true
		default:
			p.Outdated[step.ID] = true
		}
		newer = step
	}
}

func (inv *inventory) size() (total int64) {
	for _, sizes := range []map[Hash]int64{inv.whole, inv.lists, inv.pieces} {
		for _, size := range sizes {
			total += size
		}
	}
	return total
}
