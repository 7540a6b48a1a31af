package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/agentsh/agentsh/internal/history/patch"
	"github.com/agentsh/agentsh/internal/places"
)

// asker is the person's side of `undo -p`. Its keys are those of git.
type asker struct {
	out     *screen
	replies *bufio.Reader
	dirs    places.Dirs
	// hasQuit leaves all the rest.
	hasQuit bool
}

var helpForKey = map[byte]string{
	'y': "take this back",
	'n': "leave this",
	'q': "leave this and all the rest",
	'a': "take back this and the rest of the file",
	'd': "leave this and the rest of the file",
	's': "split this into smaller hunks",
}

// ask returns one of the keys. The end of the input counts as q.
func (a *asker) ask(question, keys string) byte {
	for !a.hasQuit {
		a.out.WriteString(a.out.paint(bold, question+" ["+strings.Join(strings.Split(keys, ""), ",")+",?]? "))
		_, _ = a.out.WriteTo(os.Stderr)
		reply, err := a.replies.ReadString('\n')
		reply = strings.ToLower(strings.TrimSpace(reply))
		if reply != "" && strings.IndexByte(keys, reply[0]) >= 0 {
			a.hasQuit = reply[0] == 'q'
			return reply[0]
		}
		a.hasQuit = err != nil
		for _, key := range []byte(keys) {
			a.out.linef("%c - %s", key, helpForKey[key])
		}
	}
	return 'q'
}

func (a *asker) Whole(path, letter string) bool {
	verb := map[string]string{"A": "Bring back", "D": "Delete", "M": "Restore"}[letter]
	key := a.ask(verb+" "+shorten(path, places.WorkingDir(), a.dirs), "ynqad")
	return key == 'y' || key == 'a'
}

func (a *asker) Hunks(path string, hunks *patch.Hunks) (taken []int) {
	if a.hasQuit {
		return nil
	}
	a.out.linef("%s", a.out.paint(bold, shorten(path, places.WorkingDir(), a.dirs)))
	takesRest := false
	for i := 0; i < hunks.Count(); i++ {
		key := byte('y')
		if !takesRest {
			key = a.askAbout(hunks, i)
		}
		switch key {
		case 'y', 'a':
			taken = append(taken, i)
			takesRest = takesRest || key == 'a'
		case 's':
			hunks.Split(i)
			i--
		case 'd', 'q':
			return taken
		}
	}
	return taken
}

func (a *asker) askAbout(hunks *patch.Hunks, index int) byte {
	for line := range strings.Lines(string(hunks.Text(index))) {
		a.out.WriteString(a.out.paint(colourOfMark[line[0]], harmless(strings.TrimSuffix(line, "\n"))) + "\n")
	}
	keys := "ynqad"
	if hunks.CanSplit(index) {
		keys += "s"
	}
	return a.ask(fmt.Sprintf("(%d/%d) Apply this hunk", index+1, hunks.Count()), keys)
}
