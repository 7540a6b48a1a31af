package install

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/shells"
)

var planner = Planner{Hooks{Dirs: places.Dirs{Home: "/home/me", State: "/home/me/state"}}}

func dressed(file File, original string, from origin) string {
	return dress(original, from, file.File, planner.lines(file, top), planner.lines(file, end))
}

func everyKindOfFile() (list []File) {
	for _, shell := range shells.All() {
		// sh has no startup file.
		for _, file := range shell.StartupFiles(planner.Dirs) {
			file.TopOnly = false
			list = append(list, File{file, shell})
		}
	}
	return list
}

func FuzzBlocksComeOutAsTheyWentIn(f *testing.F) {
	for _, seed := range []string{"", "\n", "a", "a\n", "a\r\nb", "a\r", "a\nb\r", "#!/bin/sh", "#!/bin/sh\n", "#!/bin/sh\r\na", "\r\n\r", "\uFEFFa\n", "\uFEFF#!/bin/sh\n"} {
		f.Add(seed, 0)
	}
	f.Add("", 3)
	f.Fuzz(func(t *testing.T, original string, newFolders int) {
		if strings.Contains(original, " agentsh ") {
			return
		}
		from := origin{created: newFolders > 0, newFolders: max(newFolders, 0)}
		for _, file := range everyKindOfFile() {
			got, gotFrom, blocks, err := strip(dressed(file, original, from), planner.forms(file))
			if err != nil || got != original || gotFrom != from || !blocks {
				t.Errorf("%q came back as %q, with %+v and %v", original, got, gotFrom, err)
			}
		}
	})
}

// Lines are deleted, doubled, swapped and added to. Whatever strip then accepts, it loses no text of the user's.
func FuzzEditedBlocksLoseNoLine(f *testing.F) {
	for seed := range uint64(400) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random, kinds := rand.New(rand.NewPCG(seed, 7)), everyKindOfFile()
		file := kinds[random.IntN(len(kinds))]
		lines := strings.Split(strings.TrimSuffix(dressed(file, "mine first\nif mine; then\nfi # mine\n", origin{}), "\n"), "\n")
		for edit := range 1 + random.IntN(4) {
			switch at, other := random.IntN(len(lines)), random.IntN(len(lines)); random.IntN(6) {
			case 0, 1:
				lines = slices.Delete(lines, at, at+1)
			case 2:
				lines = slices.Insert(lines, at, lines[other])
			case 3:
				lines[at], lines[other] = lines[other], lines[at]
			case 4:
				lines = slices.Insert(lines, at, fmt.Sprint("mine ", edit))
			case 5:
				lines[at] += fmt.Sprint("; mine ", edit)
			}
		}
		edited := strings.Join(lines, "\n") + "\n"
		if left, _, _, err := strip(edited, planner.forms(file)); err == nil && strings.Count(left, "mine") != strings.Count(edited, "mine") {
			t.Errorf("of\n%s\nonly this is left:\n%s", edited, left)
		}
	})
}
