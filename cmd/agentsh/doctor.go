package main

import (
	"fmt"
	"os"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/install/doctor"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/exit"
)

type doctorCmd struct {
	JSON    bool          `help:"Print the findings as JSON."`
	Timeout time.Duration `default:"10s" help:"How long a shell may take to start."`
	Report  bool          `hidden:"" help:"Print what arrives in this shell."`
}

func (*doctorCmd) Help() string {
	return `Starts your shells as a person does, and as each kind of agent does: on a pty, with -c, and for a snapshot. Exits 1 if it finds a fault.

Examples:

    agentsh doctor
    agentsh doctor --json`
}

func (c *doctorCmd) Run() error {
	s := startup.Load()
	if c.Report {
		return printJSON(doctor.Observe(s.Verdict()))
	}
	if err := s.Problems(); err != nil {
		return exit.BadInput(err)
	}
	planner, err := plannerOf(s)
	if err != nil {
		return err
	}
	var findings []doctor.Finding
	healthy := true
	progress := &progress{last: time.Now()}
	d := doctor.Doctor{Planner: planner, History: s.History(), Limit: c.Timeout, Report: func(f doctor.Finding) {
		findings, healthy = append(findings, f), healthy && f.Status != doctor.Fault
		if !c.JSON {
			progress.clear()
			printFinding(f)
		}
	}}
	d.Agents = s.Coverage()
	if proc.IsTerminal(os.Stderr) {
		d.Progress = progress.show
	}
	d.Run()
	if c.JSON {
		if err := printJSON(map[string]any{"healthy": healthy, "findings": findings}); err != nil {
			return err
		}
	}
	return exit.Answer(healthy)
}

func printFinding(f doctor.Finding) {
	status := fmt.Sprintf("%-8s", f.Status)
	if proc.IsTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		colour := map[string]string{doctor.OK: "32", doctor.Warning: "33", doctor.Fault: "31"}[f.Status]
		status = "\x1b[" + colour + "m" + status + "\x1b[0m"
	}
	fmt.Printf("%s%s: %s\n", status, f.Check, f.Detail)
	if f.Cure != "" {
		fmt.Printf("%8sTo mend it, %s.\n", "", f.Cure)
	}
}
