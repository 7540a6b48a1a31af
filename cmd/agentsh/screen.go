package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// screen collects a command's output. On a person's terminal that gets colour, a width and a pager.
type screen struct {
	bytes.Buffer
	isTerminal, isPersons, hasColour bool
	// width and height are zero where there is no limit.
	width, height int
}

func newScreen(s *startup.Session) *screen {
	out := &screen{isTerminal: proc.IsTerminal(os.Stdout)}
	if out.isPersons = out.isTerminal && !s.Verdict().IsAgent; out.isPersons {
		out.hasColour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		out.width, out.height, _ = term.GetSize(int(os.Stdout.Fd()))
	}
	return out
}

// The colours, as a terminal numbers them.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

var colourOfLetter = map[string]string{"A": green, "D": red, "M": cyan, "?": faint}

func (s *screen) paint(colour, text string) string {
	if !s.hasColour || colour == "" || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (s *screen) linef(format string, args ...any) {
	s.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// harmless keeps the text of a file from giving the terminal orders.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && names.GivesOrders(r) {
			return utf8.RuneError
		}
		return r
	}, strings.TrimSuffix(text, "\r"))
}

// show prints it all, through the person's pager if it is longer than their terminal.
func (s *screen) show() error {
	pager, isSet := os.LookupEnv("PAGER")
	if _, err := exec.LookPath("less"); !isSet && err == nil {
		pager = "less"
	}
	if s.height > 0 && bytes.Count(s.Bytes(), []byte("\n")) >= s.height && pager != "" {
		cmd := exec.Command("sh", "-c", pager)
		cmd.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FX")+" -R")
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(s.Bytes()), os.Stdout, os.Stderr
		const notFound = 127
		if _ = cmd.Run(); cmd.ProcessState != nil && cmd.ProcessState.ExitCode() != notFound {
			return nil
		}
	}
	_, err := s.WriteTo(os.Stdout)
	return err
}
