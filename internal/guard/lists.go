package guard

import (
	"slices"
	"strings"
)

// byLists applies the user's lists. An allow entry must start the command word
// for word; options may stand between the words of a deny entry.
func (c call) byLists() (refusal *Refusal, decided bool) {
	spellings := [][]string{c.args}
	if c.program == "git" {
		_, command := splitGlobals(c.args)
		spellings = append(spellings, command)
	}
	for _, args := range spellings {
		for _, entry := range c.Allow {
			if rest := entry[1:]; entry[0] == c.program && len(rest) <= len(args) && slices.EqualFunc(rest, args[:len(rest)], c.same) {
				return nil, true
			}
		}
	}
	for _, args := range spellings {
		for _, entry := range c.Deny {
			if entry[0] == c.program && !c.ForScript && c.denies(entry[1:], args) {
				return &Refusal{What: strings.Join(entry, " "), Loss: "the user has put it on the deny list"}, true
			}
		}
	}
	return nil, false
}

func (c call) denies(rest, args []string) bool {
	for _, arg := range args {
		if len(rest) > 0 && c.same(rest[0], arg) {
			rest = rest[1:]
		} else if !strings.HasPrefix(arg, "-") {
			break
		}
	}
	return len(rest) == 0
}

func (g *Guard) same(word, arg string) bool { return word == arg || g.expandHome(word) == arg }

func (g *Guard) expandHome(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		return g.Dirs.Home + text[1:]
	}
	return text
}
