package main

import (
	"fmt"
	"os"
	"time"

	"github.com/agentsh/agentsh/internal/detect/proc"
)

// progress writes to stderr once a run has taken a second: one line on a terminal, and elsewhere a line now and then.
type progress struct {
	last    time.Time
	isDrawn bool
}

func (p *progress) show(done, of int) {
	if time.Since(p.last) < time.Second {
		return
	}
	if p.last, p.isDrawn = time.Now(), proc.IsTerminal(os.Stderr); p.isDrawn {
		fmt.Fprintf(os.Stderr, "\r%d of %d files ", done, of)
		return
	}
	p.last = p.last.Add(4 * time.Second)
	fmt.Fprintf(os.Stderr, "%d of %d files\n", done, of)
}

func (p *progress) clear() {
	if p.isDrawn {
		fmt.Fprintf(os.Stderr, "\r%30s\r", "")
	}
}
