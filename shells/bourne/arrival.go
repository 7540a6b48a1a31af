package bourne

import (
	_ "embed"
	"strings"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

//go:embed arrival.sh
var arrival string

// Elsewhere is the redirection for a startup file's stdout.
func Elsewhere(a profile.Arrival) string { return script.Either(a.DropsOutput, ">/dev/null", ">&2") }

// RunQuietly sources the file that has just begun. isInIt tests that it is that file, and leave
// sets a trap which returns from it, so that it runs only once.
//
// `exec >&2` would be simpler. But the copy of stdout that it needs would stay open in an
// ssh-agent that the file starts, and the harness would wait for that.
func (d Dialect) RunQuietly(p *proc.Process, a profile.Arrival, isInIt, leave string) string {
	if _, areKnown := CommandOf(p); !areKnown {
		return ""
	}
	// The file sees the shell's own arguments, which follow the command and its name.
	operands, _ := operandsOf(p)
	arguments := operands[min(2, len(operands)):]
	return strings.Join([]string{
		"if " + isInIt + "; then",
		d.Declare + "__agentsh_rereading=yes",
		// The file would get the hook's argument, which conda's activate takes for a name.
		`\builtin set -- ` + d.Words(arguments),
		`\builtin source ` + Quote(a.QuietFile) + " " + Elsewhere(a),
		leave,
		"fi\n",
	}, "\n")
}
