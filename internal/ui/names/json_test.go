package names

import (
	"strings"
	"testing"
)

func TestJSONEscapesControlsAndNothingElse(t *testing.T) {
	var line strings.Builder
	err := WriteJSON(&line, map[string]string{"\u009b": "\n\x1b\x7f\u0085\u061c\u202e\u2066 <é日>"})
	const want = `{"\u009b":"\n\u001b\u007f\u0085\u061c\u202e\u2066 <é日>"}` + "\n"
	if err != nil || line.String() != want {
		t.Errorf("got %q and %v, want %q", line.String(), err, want)
	}
}
