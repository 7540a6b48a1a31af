package testcases

import (
	"errors"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// Table is a proc.Table of invented processes, by pid. It has no streams.
type Table struct {
	Processes map[int]proc.Process
	Environs  map[int][]string
}

var errGone = errors.New("it has exited")

// Chain returns a table in which pid 2 runs the first command, as a child of
// pid 3, which runs the second, and so on. All are in one session.
func Chain(commands ...[]string) Table {
	t := Table{map[int]proc.Process{}, map[int][]string{}}
	for i, args := range commands {
		p := proc.Process{PID: i + 2, Parent: i + 3, Session: 1, Args: args}
		p.Name = p.Program()[:min(len(p.Program()), 15)]
		p.FindScript("")
		t.Processes[p.PID] = p
	}
	return t
}

// Process implements proc.Table.
func (t Table) Process(pid int) (proc.Process, error) {
	if p, ok := t.Processes[pid]; ok {
		return p, nil
	}
	return proc.Process{}, errGone
}

// Environ implements proc.Table.
func (t Table) Environ(pid int) ([]string, error) { return t.Environs[pid], nil }

// Stream implements proc.Table.
func (Table) Stream(int, int) (proc.Stream, error) { return proc.Stream{}, errGone }

// Reads implements proc.Table.
func (Table) Reads(int, proc.Stream) (bool, error) { return false, errGone }
