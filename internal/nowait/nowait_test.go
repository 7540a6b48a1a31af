//go:build unix

package nowait

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

func inputOf(h *scratch.Home, text string, env ...string) profile.Input {
	const definitions = "alias sure='./asks'\nconfirm () \n{ \n    read reply\n}\n"
	line := cmdline.Line{Text: text, Dir: h.Dir, Env: proc.EnvOf(append(env, h.Env...)...)}
	return InputFor(Line{Line: line, Definitions: definitions}, func(string) bool { return false })
}

func TestALineThatMayReachAReadKeepsTheTerminal(t *testing.T) {
	h := scratch.New(t, "").Adopt()
	h.Write("asks", "#!/bin/sh\nprintf 'Sure? [Y/n] '; read answer\n")
	h.Write("calls", "#!/bin/bash\nset -e; ./asks\n")
	h.Write("lists", "#!/bin/sh\nls | while read name; do echo $name; done\n")
	h.Write("Makefile", "all:\n\t@read -p 'Sure? ' a\n")
	for text, closed := range map[string]bool{
		"./asks": false, "bash asks": false, "timeout 9 ./calls": false, ". ./asks": false, "make": false, "sure": false, "confirm && ls": false,
		"$unknown": false, "./not-written-yet": false,
		"cat": true, "./lists": true, "echo y | ./asks": true, "./asks </dev/null": true, "read x": true, "python3 -c 'input()'": true,
	} {
		scratch.Equal(t, "whether `"+text+"` gets a closed stdin", inputOf(h, text).Closed, closed)
	}
}

func TestAClosedStdinIsNoConsentAndAChoiceHolds(t *testing.T) {
	h := scratch.New(t, "mkdir chosen; echo yes=true >chosen/.npmrc").Adopt()
	for _, c := range []struct{ text, env, want string }{
		{"npx tool", "", "{true [{npm_config_yes false}]}"},
		{"npx tool", "npm_config_yes=true", "{true []}"},
		{"cd chosen && npx tool", "", "{true []}"},
		{"yarn", "", "{true [{COREPACK_ENABLE_NETWORK 0}]}"},
		{"yarn", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0", "{true []}"},
		{"yarn", "COREPACK_ENABLE_NETWORK=1", "{false []}"},
		{"ls", "", "{true []}"},
	} {
		scratch.Equal(t, c.env+" "+c.text, fmt.Sprint(inputOf(h, c.text, c.env)), c.want)
	}
}

func TestOnlyAProgramThatWouldWaitIsCured(t *testing.T) {
	for line, cured := range map[string]bool{"vim f": true, "vim -es f": false, "top": true, "top -b -n1": false, "sudo ls": true, "sudo -S ls": false, "ls": false} {
		scratch.Equal(t, line, !CureFor(cmdline.Command{Argv: strings.Fields(line)}).IsZero(), cured)
	}
}

func TestAnEditorThatAScriptSetUpIsUsed(t *testing.T) {
	for _, c := range []struct {
		scope, editor string
		isPersons     bool
	}{
		{"global", "myeditor", true}, {"local", "vim", true}, {"local", "code --wait", true}, {"local", "./fake-editor.sh", false}, {"command", "vim", false},
	} {
		scratch.Equal(t, c.scope+" "+c.editor, isPersonsEditor(c.scope, c.editor, proc.EnvOf("HOME=/h")), c.isPersons)
	}
}

func TestALineThatAsksForATerminalKeepsIt(t *testing.T) {
	h := scratch.New(t, "").Adopt()
	h.Write("enter", "#!/bin/sh\nexec docker exec -it db psql\n")
	h.Write("package.json", `{"scripts": {"dev": "tailwindcss --watch", "test": "jest", "tdd": "jest --watchAll"}}`)
	for text, closed := range map[string]bool{
		"docker exec -it db true": false, "kubectl exec -ti pod -- sh": false, "sudo podman run -i -t image": false,
		"docker run --interactive --tty image": false, "ssh -t host top": false, "./enter": false,
		"docker compose exec web ls -T": false, "docker-compose -f a.yml run --rm web ls": false,
		"docker compose exec -T web cat": true, "docker compose up": true, "docker exec web ls compose": true,
		"tsc --watch": false, "jest --watchAll": false, "npm run dev": false, "npm run tdd": false,
		"jest --watchAll src": false, "node --watch-path=src app.js": false, "jest --watch --watchAll=false": false,
		"jest --watchAll false": true, "jest --watchman": true, "npm run tdd -- --watchAll=false": true,
		"docker exec -i db cat": true, "jest --watchAll=false": true, "npm test": true, "ls -lit; cat": true, "go test -timeout 1m": true,
	} {
		scratch.Equal(t, "whether `"+text+"` gets a closed stdin", inputOf(h, text).Closed, closed)
	}
}
