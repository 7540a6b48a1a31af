package bourne

import (
	"github.com/agentsh/agentsh/internal/startup/profile"
	"github.com/agentsh/agentsh/shells/internal/script"
)

// AskForRelay gives the binary the shell's own stdout, and takes its answer from descriptor 4.
// A process substitution would be shorter, but it sets $!, and bash's `wait` would wait for it.
func (d Dialect) AskForRelay(binary string) string {
	return `{ \builtin eval "$(` + Quote(binary) + ` relay start ` + d.Shell + ` "$$" 4>&1 1>&3 3>&-)"; } 3>&1` + "\n"
}

// UseRelay redirects the shell. mayTrap is a test that fails if the user has a trap for its exit.
func (d Dialect) UseRelay(r profile.Relay, mayTrap string) string {
	redirections := script.If(r.Stdout != "", " >"+Quote(r.Stdout))
	if r.Stderr != "" {
		redirections += script.Either(r.Stderr == r.Stdout, " 2>&1", " 2>"+Quote(r.Stderr))
	}
	// Under `set -e`, a trap that fails would change the shell's status.
	flush := "{ " + Quote(r.Binary) + " relay flush " + Quote(r.Name) + ` || \builtin true; } 2>/dev/null`
	return d.Exports(r.Env) + `\exec` + redirections + "\nif " + mayTrap + `; then \builtin trap ` + Quote(flush) + " EXIT; fi\n"
}
