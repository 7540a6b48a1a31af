package events

import (
	"encoding/json"
	"strings"
)

// object leaves its values as they came: most of a payload is file content, which nobody asks for.
type object map[string]json.RawMessage

// objectOf returns nil for any other value.
func objectOf(value json.RawMessage) (o object) {
	_ = json.Unmarshal(value, &o)
	return o
}

// value returns the first of the fields that is there, or nil.
func (o object) value(fields []string) json.RawMessage {
	for _, field := range fields {
		key, inner, leadsOn := strings.Cut(field, ".")
		value := o[key]
		if leadsOn {
			value = objectOf(value).value([]string{inner})
		}
		if value != nil && string(value) != "null" {
			return value
		}
	}
	return nil
}

// text takes the first of a list.
func (o object) text(fields []string) string {
	return append(texts(o.value(fields)), "")[0]
}

// texts returns a string, or a list of them. For any other value it returns none.
func texts(value json.RawMessage) (list []string) {
	var one string
	if json.Unmarshal(value, &one) == nil {
		return []string{one}
	}
	if json.Unmarshal(value, &list) != nil {
		return nil
	}
	return list
}
