package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/undo"
)

type logCmd struct {
	JSON   bool `help:"Print the entries as JSON."`
	Number *int `short:"n" placeholder:"N" help:"Show the newest N. The table shows 20, and JSON all."`
}

func (*logCmd) Help() string {
	return `"agentsh undo ID" brings back an entry that was kept.

Examples:

    agentsh log
    agentsh log --json -n 1`
}

type logEntry struct {
	ID      string   `json:"id"`
	Time    string   `json:"time"`
	Agent   string   `json:"agent"`
	Dir     string   `json:"dir"`
	Command string   `json:"command"`
	Outcome string   `json:"outcome"`
	Paths   []string `json:"paths"`
	Bytes   int64    `json:"bytes"`
}

func (c *logCmd) Run() error {
	if c.Number == nil && !c.JSON {
		c.Number = new(20)
	}
	if c.Number != nil && *c.Number < 0 {
		return badInput(errors.New("-n needs a number that is not negative"))
	}
	s := loadAtStart()
	store := s.store("")
	// With settings that could not be read, pruning might take what the user wants kept.
	if s.config.Err() == nil {
		store.Prune()
	}
	var entries []*undo.Entry
	for e, err := range store.Entries {
		if c.Number != nil && len(entries) == *c.Number {
			break
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, message(err))
		} else {
			entries = append(entries, e)
		}
	}
	if !c.JSON {
		return printLog(entries, s.dirs.Home)
	}
	list := []logEntry{}
	for _, e := range entries {
		list = append(list, logEntry{e.ID, e.Time.Format(time.RFC3339), e.Agent, string(e.Dir), e.Command, e.Outcome, e.AllPaths(), e.Bytes})
	}
	return printJSON(map[string]any{"entries": list})
}

func printLog(entries []*undo.Entry, home string) error {
	if len(entries) == 0 {
		_, err := fmt.Println("No agent has destroyed anything lately, or been refused.")
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tWHEN\tAGENT\tCOMMAND\tOUTCOME\tSIZE\tIN\tPATHS")
	for _, e := range entries {
		size, paths := "", e.AllPaths()
		if e.Outcome == undo.Kept {
			size = names.Size(e.Bytes)
		}
		const most = 2
		var shown []string
		for _, path := range paths[:min(most, len(paths))] {
			shown = append(shown, shorten(path, string(e.Dir), home))
		}
		if len(paths) > most {
			shown = append(shown, fmt.Sprintf("and %d more", len(paths)-most))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", e.ID, e.Time.Local().Format("Jan _2 15:04"), names.Show(e.Agent), names.Show(e.Command),
			e.Outcome, size, shorten(string(e.Dir), "", home), strings.Join(shown, ", "))
	}
	return table.Flush()
}

// shorten shows a path from dir if it lies there, and else with ~ for home.
func shorten(path, dir, home string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && files.Within(path, dir) {
		path = relative
	} else if files.Within(path, home) && home != "/" {
		path = "~" + path[len(home):]
	}
	return names.Show(path)
}
