package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/agentsh/agentsh/internal/exit"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/names"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/session"
	"github.com/agentsh/agentsh/internal/undo"
)

type logCmd struct {
	JSON    bool `help:"Print the entries as JSON."`
	Number  *int `short:"n" placeholder:"N" help:"Show the newest N. The table shows 20, and JSON all."`
	Scripts bool `help:"Give each deletion by a script a row of its own."`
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
	Script  bool     `json:"script"`
}

func (c *logCmd) Run() error {
	if c.Number == nil && !c.JSON {
		c.Number = new(20)
	}
	if c.Number != nil && *c.Number < 0 {
		return exit.BadInput(errors.New("-n needs a number that is not negative"))
	}
	s := session.LoadAtStart()
	store := s.Store()
	store.Prune()
	most := math.MaxInt
	if c.Number != nil {
		most = *c.Number
	}
	listing := store.List(most, !c.JSON && !c.Scripts)
	warn(listing.Damage)
	if err := store.Problem(); err != nil && len(listing.Entries) == 0 {
		return err
	}
	if !c.JSON {
		return errors.Join(printLog(listing, s.Dirs), store.Problem())
	}
	list := []logEntry{}
	for _, e := range listing.Entries {
		list = append(list, logEntry{e.ID, e.Time.Format(time.RFC3339), e.Agent, string(e.Dir), e.Command, e.Outcome, e.AllPaths(), e.Bytes, e.Script})
	}
	return errors.Join(printJSON(map[string]any{"entries": list}), store.Problem())
}

func printLog(listing undo.Listing, dirs places.Dirs) error {
	if len(listing.Entries)+listing.Folded+listing.More == 0 {
		_, err := fmt.Println("No agent has destroyed anything lately, or been refused.")
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tWHEN\tAGENT\tCOMMAND\tOUTCOME\tSIZE\tIN\tPATHS")
	for _, e := range listing.Entries {
		size, paths := "", e.AllPaths()
		if e.Outcome == undo.Kept {
			size = names.Size(e.Bytes)
		}
		const most = 2
		var shown []string
		for _, path := range paths[:min(most, len(paths))] {
			shown = append(shown, shorten(path, string(e.Dir), dirs))
		}
		if len(paths) > most {
			shown = append(shown, fmt.Sprintf("and %d more", len(paths)-most))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", e.ID, e.Time.Local().Format("Jan _2 15:04"), names.Show(e.Agent), names.Show(e.Command),
			e.Outcome, size, shorten(string(e.Dir), "", dirs), strings.Join(shown, ", "))
	}
	if listing.Folded > 0 {
		fmt.Fprintf(table, "and %d by scripts; --scripts lists them\n", listing.Folded)
	}
	if listing.More > 0 {
		fmt.Fprintf(table, "and %d more; -n %d shows all\n", listing.More, listing.More+len(listing.Entries))
	}
	return table.Flush()
}

// shorten shows a path from dir if it lies there, and else with ~ for home.
func shorten(path, dir string, dirs places.Dirs) string {
	if relative, err := filepath.Rel(dir, path); err == nil && files.Within(path, dir) {
		return names.Show(relative)
	}
	return names.Show(dirs.Abbreviate(path))
}
