package dropin

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/agentsh/agentsh/internal/detect/rules"
)

// A shared file is edited as a syntax tree that keeps every space and comment. Our entries go at the
// end of each list, so that the person's keep their places, by which Codex remembers its trust in them.

var errNotUnderstood = errors.New("is not the JSON that agentsh expects, and stays as it is")

// emptyFile is what a shared file starts as.
const emptyFile = "{\n}\n"

// withEntries returns a shared file with our entry for each of the events, and for no other.
func withEntries(text, form string, events []string, entry group) (string, error) {
	document, err := hujson.Parse([]byte(text))
	if err != nil {
		return "", errNotUnderstood
	}
	top, isObject := document.Value.(*hujson.Object)
	if !isObject {
		return "", errNotUnderstood
	}
	table, indent := top, "\n  "
	if form == rules.Nested {
		indent = "\n    "
		table, isObject = memberOf(top, "hooks", "\n  ", &hujson.Object{AfterExtra: []byte("\n  ")}).(*hujson.Object)
		if !isObject {
			return "", errNotUnderstood
		}
	}
	for _, event := range events {
		list, isList := memberOf(table, event, indent, &hujson.Array{}).(*hujson.Array)
		if !isList {
			return "", errNotUnderstood
		}
		put(list, entry)
	}
	dropEntries(table, events)
	if form == rules.Nested && len(table.Members) == 0 && isBlank(table.AfterExtra) {
		dropMember(top, table)
	}
	return string(document.Pack()), nil
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// memberOf adds the member if it is missing.
func memberOf(o *hujson.Object, name, indent string, empty hujson.ValueTrimmed) hujson.ValueTrimmed {
	// Of two with one name, parsers take the last.
	for _, m := range slices.Backward(o.Members) {
		if nameOf(m) == name {
			return m.Value.Value
		}
	}
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: []byte(indent), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: []byte(" "), Value: empty},
	}
	if last := len(o.Members) - 1; last >= 0 {
		added.Value.AfterExtra = trailingComma(o.Members[last].Value)
	}
	o.Members = append(o.Members, added)
	return empty
}

// trailingComma returns the AfterExtra with which a new last value has a comma if the old one had.
func trailingComma(last hujson.Value) hujson.Extra {
	if last.AfterExtra == nil {
		return nil
	}
	return hujson.Extra{}
}

func put(list *hujson.Array, entry group) {
	wanted, _ := hujson.Parse([]byte(encode(entry, "")))
	for i, element := range list.Elements {
		if present, isOurs := ourCommand(element); isOurs {
			if present != entry.Hooks[0] {
				list.Elements[i].Value = wanted.Value
			}
			return
		}
	}
	if last := len(list.Elements) - 1; last >= 0 {
		wanted.BeforeExtra = indentOf(list.Elements[last])
		wanted.AfterExtra = trailingComma(list.Elements[last])
	}
	list.Elements = append(list.Elements, wanted)
}

// indentOf leaves out the comments before a value.
func indentOf(v hujson.Value) hujson.Extra {
	if at := bytes.LastIndexByte(v.BeforeExtra, '\n'); at >= 0 && len(bytes.TrimSpace(v.BeforeExtra[at:])) == 0 {
		return slices.Clone(v.BeforeExtra[at:])
	}
	return []byte(" ")
}

// ourCommand is false of a group to which the person has added a command.
func ourCommand(element hujson.Value) (c command, isOurs bool) {
	plain := element.Clone()
	plain.Standardize()
	var g group
	if json.Unmarshal(plain.Pack(), &g) != nil || len(g.Hooks) != 1 {
		return c, false
	}
	return g.Hooks[0], isAnyLine(g.Hooks[0].Command)
}

// dropEntries takes ours from all events but those to keep, and then the lists that have held nothing else.
func dropEntries(table *hujson.Object, keep []string) {
	for _, m := range slices.Clone(table.Members) {
		list, isList := m.Value.Value.(*hujson.Array)
		if !isList || len(list.Elements) == 0 || slices.Contains(keep, nameOf(m)) {
			continue
		}
		comma := trailingComma(list.Elements[len(list.Elements)-1])
		list.Elements = slices.DeleteFunc(list.Elements, func(element hujson.Value) bool {
			_, isOurs := ourCommand(element)
			return isOurs
		})
		if last := len(list.Elements) - 1; last >= 0 {
			keepComma(&list.Elements[last], comma)
		}
		if len(list.Elements) == 0 && isBlank(list.AfterExtra) {
			dropMember(table, list)
		}
	}
}

// dropMember keeps a member that has a comment of the person's before it.
func dropMember(o *hujson.Object, value hujson.ValueTrimmed) {
	at := slices.IndexFunc(o.Members, func(m hujson.ObjectMember) bool { return m.Value.Value == value })
	if !isBlank(o.Members[at].Name.BeforeExtra) {
		return
	}
	comma := trailingComma(o.Members[len(o.Members)-1].Value)
	o.Members = slices.Delete(o.Members, at, at+1)
	if last := len(o.Members) - 1; last >= 0 {
		keepComma(&o.Members[last].Value, comma)
	}
}

// keepComma gives the value that has become the last the trailing comma of the one before, or none.
func keepComma(last *hujson.Value, comma hujson.Extra) {
	if isBlank(last.AfterExtra) {
		last.AfterExtra = comma
	}
}

func isBlank(extra hujson.Extra) bool { return strings.TrimSpace(string(extra)) == "" }
