//go:build unix

package places

import (
	"os"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func TestACredentialIsToldByItsContent(t *testing.T) {
	h := scratch.New(t, "")
	for text, want := range map[string]bool{
		"[client]\npassword=made-up\n":       true,
		"secret_key = made/up+\r\n":          true,
		"export GH_TOKEN=made-up # mine":     true,
		`{"model":"a","apiKey":"made-up"}`:   true,
		"api_key: made-up":                   true,
		"<password>made-up</password>":       true,
		"url = postgres://me:made-up@db/app": true,
		"host a\npassword made-up\n":         true,
		"machine a login b password made-up": true,
		"Authorization: Bearer made-up-one":  true,
		"ghp_" + strings.Repeat("a", 36):     true,
		"sk-" + strings.Repeat("a", 36):      true,
		"task-" + strings.Repeat("a", 36):    false,
		"Authorization: Bearer $TOKEN":       false,
		"Change your password often.":        false,
		"token = lexer.next()":               false,
		"export TOKEN=$OTHER":                false,
		`{"max_tokens": 5, "password": ""}`:  false,
		"url = http://localhost:80/a":        false,
	} {
		path := h.Write("settings", text)
		if err := os.Chmod(path, 0o644); err != nil {
			t.Fatal(err)
		}
		scratch.Equal(t, text, Locate(h.Lookup).MayBeCredential(path), want)
	}
}
