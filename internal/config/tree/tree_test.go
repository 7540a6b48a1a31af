package tree

import (
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestEveryUnknownKeyIsReportedWithItsLine(t *testing.T) {
	root, err := ParseTOML("f.toml", []byte("colour = 1\nname = 'a'\n\nsise = 2\n"))
	scratch.Equal(t, "the error", err, nil)
	r := &Reader{Path: "f.toml"}
	table := r.Table(root, "name", "size")
	scratch.Fails(t, r.Err, `f.toml:1: unknown key "colour"`, `f.toml:4: unknown key "sise"; did you mean "size"?`)
	scratch.Equal(t, "the good value", r.Word(table.Get("name")), "a")
}

func TestAValueOfTheWrongKindNamesItsLine(t *testing.T) {
	root, _ := ParseJSON("f.json", []byte("{\n\"days\": \"7\"}"))
	r := &Reader{Path: "f.json"}
	r.Int(r.Table(root).Get("days"), 1, 9)
	scratch.Fails(t, r.Err, "f.json:2", "days")
}

func TestJSONWithARepeatedKeyIsRefused(t *testing.T) {
	_, err := ParseJSON("f.json", []byte(`{"a": 1, "a": 2}`))
	scratch.Fails(t, err, "f.json:1", `"a"`)
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	root, err := SalvageTOML("f.toml", []byte("a = 'x'\nb = oops\nc = 'y'\n"))
	scratch.Fails(t, err, "f.toml:2")
	r := &Reader{}
	scratch.Equal(t, "the other values", r.Word(r.Table(root).Get("a"))+r.Word(r.Table(root).Get("c")), "xy")
}
