package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/config/tree"
	"github.com/agentsh/agentsh/internal/ui/names"
)

// rescue finds the lists that tighten the guard in a bad file, wherever they stand and
// however their key is misspelt. A broken header, a doubled key or a missing comma
// would otherwise take a whole list with it.
func (r guardReader) rescue(text []byte) (g Guard) {
	// What is wrong has been reported already.
	r.Reader = &tree.Reader{Path: r.Path}
	for _, list := range assignments(string(text)) {
		key := meantKey(list.key)
		if key == "" {
			continue
		}
		for _, item := range items(list.value) {
			document, err := tree.ParseTOML(r.Path, []byte(strings.Repeat("\n", list.line-1)+key+" = ["+item+"]"))
			if err == nil {
				g = g.With(r.lists(r.Table(document)))
			}
		}
	}
	return g
}

// meantKey returns the list that a key names or is a slip for, or "".
func meantKey(typed string) string {
	// The others are keys in their own right, or the names of variables.
	candidates := []string{"deny", "protect", "protect_branches", "packs", "days", "env", "keep", "prompt"}
	key, near := names.Nearest(typed, candidates)
	isVariable := typed == strings.ToUpper(typed) && !strings.EqualFold(typed, key)
	if !near || isVariable || slices.Index(candidates, key) > slices.Index(candidates, "packs") {
		return ""
	}
	return key
}

// assignment is a key, and the text up to the next key or header.
type assignment struct {
	key, value string
	line       int
}

func assignments(text string) (list []assignment) {
	const mostAssignments = 1000
	keyed, header := regexp.MustCompile(`^[\s\w."'-]*?(\w+)["']?\s*[=:](.*)`), regexp.MustCompile(`^\s*\[`)
	open := false
	for number, line := range strings.Split(text, "\n") {
		isItem := strings.IndexAny(strings.TrimSpace(line), `"'{`) == 0
		switch match := keyed.FindStringSubmatch(line); {
		case len(list) == mostAssignments:
			return list
		case match != nil && (!open || !isItem):
			list, open = append(list, assignment{match[1], match[2], number + 1}), true
		case header.MatchString(line):
			open = false
		case open:
			list[len(list)-1].value += "\n" + line
		}
	}
	return list
}

// items returns the inline tables and the strings of a list, with a missing last quote put back.
func items(value string) (list []string) {
	const mostItems = 1000
	value = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(value)
	token := regexp.MustCompile(`#.*|\{.*?\}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|["'][^,\]\n]*`)
	command := regexp.MustCompile(`command\s*=\s*("[^"]*"|'[^']*')`)
	for _, item := range token.FindAllString(value, mostItems) {
		switch first := item[:1]; {
		case first == "#":
		case first == "{" && !isTOML(item) && command.MatchString(item):
			list = append(list, command.FindStringSubmatch(item)[1])
		case first == "{" || isTOML(item):
			list = append(list, item)
		default:
			list = append(list, strings.TrimSuffix(item, first)+first)
		}
	}
	return list
}

func isTOML(value string) bool {
	_, err := tree.ParseTOML("", []byte("a = "+value))
	return err == nil
}
