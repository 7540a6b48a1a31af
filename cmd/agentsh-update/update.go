package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// ErrBusy is returned while another update of the checkout runs.
var ErrBusy = errors.New("another update is running; wait for it to end")

// stagePrefix starts the name of a folder in bin/ in which a new version is built.
const stagePrefix = ".update-"

// Updater updates one checkout.
type Updater struct {
	Root string
	// Check stops before anything is built, and changes nothing.
	Check       bool
	AnswerLimit time.Duration
	// Progress is told what is about to happen.
	Progress func(message string)
	// Installed, if set, runs when the new binaries are in place.
	Installed func()
	// Step, if set, runs after each change on disk. Tests die there.
	Step func()

	*checkout
	locked []string
}

// Result is the move of the branch. Without subjects, it was up to date.
type Result struct {
	Old, New string
	Subjects []string
}

// Run updates the checkout. With an error nothing has changed, or else the
// error says that the next run will finish the job.
func (u *Updater) Run(ctx context.Context) (result Result, err error) {
	if u.checkout, err = open(u.Root); err != nil {
		return result, err
	}
	release, err := exclusive(u.gitDir)
	if err != nil {
		return result, err
	}
	defer release()
	j := u.readJournal()
	if u.Check && j != nil {
		return result, errors.New("an update was interrupted; run `agentsh update` to finish it")
	}
	if !u.Check {
		u.unlock()
		defer u.cleanUp()
	}
	if j == nil {
		return u.fastForward(ctx)
	}
	u.Progress("Finishing the update that was interrupted")
	if err := u.resume(j); err != nil {
		return result, unfinished(err)
	}
	return j.result(), nil
}

func unfinished(err error) error {
	return fmt.Errorf("the update is not finished, and the next `agentsh update` will resume it: %w", err)
}

func (j *journal) result() Result {
	return Result{short(plumbing.NewHash(j.Old)), short(plumbing.NewHash(j.New)), j.Subjects}
}

// cleanUp removes what no later run needs.
func (u *Updater) cleanUp() {
	u.unlock()
	if u.readJournal() != nil {
		return
	}
	_ = os.RemoveAll(u.scratch())
	entries, _ := os.ReadDir(u.path("bin"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagePrefix) {
			_ = os.RemoveAll(u.path("bin/" + entry.Name()))
		}
	}
}

// quarantine makes the folder that holds what is fetched until it is accepted.
func (u *Updater) quarantine() (string, error) {
	if u.Check {
		return os.MkdirTemp("", "agentsh-check")
	}
	if err := os.MkdirAll(u.scratch(), 0o777); err != nil {
		return "", err
	}
	return os.MkdirTemp(u.scratch(), "objects")
}

func (u *Updater) fastForward(ctx context.Context) (Result, error) {
	b, err := u.branch()
	if err != nil {
		return Result{}, err
	}
	if _, err := os.Lstat(filepath.Join(u.gitDir, "index.lock")); err == nil {
		return Result{}, lockedError(filepath.Join(u.gitDir, "index"))
	}
	old, err := list(u.repo.Storer, b.head)
	if err != nil {
		return Result{}, err
	}
	if err := u.requireUnchanged(old); err != nil {
		return Result{}, err
	}
	quarantine, err := u.quarantine()
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(quarantine)

	u.Progress("Fetching " + b.merge.Short())
	tip, objects, err := u.fetch(ctx, b, quarantine)
	if err != nil {
		return Result{}, err
	}
	u.step()
	j := &journal{Branch: b.name, Tracking: b.tracking, Old: b.head.String(), New: tip.String()}
	if j.Subjects, err = u.newCommits(objects, b, tip); err != nil || len(j.Subjects) == 0 {
		return Result{Old: short(b.head), New: short(b.head)}, err
	}
	next, err := list(objects, tip)
	if err != nil {
		return Result{}, err
	}
	if err := u.requireRoom(old, next); err != nil || u.Check {
		return j.result(), err
	}

	u.Progress("Building " + short(tip))
	stage, err := os.MkdirTemp(u.path("bin"), stagePrefix)
	if err != nil {
		return Result{}, err
	}
	j.Stage = filepath.Base(stage)
	if err := u.build(ctx, objects, next, stage, short(tip)); err != nil {
		return Result{}, err
	}
	u.step()

	u.Progress("Installing")
	if err := u.prepare(j, quarantine, old, next); err != nil {
		return Result{}, err
	}
	// The objects have moved, which the open repository has not noticed.
	reopened, err := open(u.Root)
	if err == nil {
		err = u.commit(j, reopened.repo.Storer, old, next)
	}
	if err != nil {
		return Result{}, unfinished(err)
	}
	return j.result(), nil
}

// prepare checks everything again under git's locks, since the build took a
// while, and then passes the point of no return.
func (u *Updater) prepare(j *journal, quarantine string, old, next listing) error {
	if err := u.takeLocks(j, next); err != nil {
		return err
	}
	if head, err := u.repo.Head(); err != nil || head.Name() != j.Branch || head.Hash().String() != j.Old {
		return errors.New("the branch moved during the update; try again")
	}
	if err := u.requireUnchanged(old); err != nil {
		return err
	}
	if err := u.requireRoom(old, next); err != nil {
		return err
	}
	if err := u.admit(quarantine); err != nil {
		return err
	}
	return u.writeJournal(j)
}
