package startup

import (
	"slices"

	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/install"
	"github.com/agentsh/agentsh/internal/nowait"
	"github.com/agentsh/agentsh/internal/shim/shimdir"
	"github.com/agentsh/agentsh/shells"
)

// RenewHooks rewrites the hooks, and makes the shims that any agent needs.
func RenewHooks(h install.Hooks) error {
	return h.Renew(shimmed(&policy.Policy{Dirs: h.Dirs}, h.Config.AnyGuard()))
}

// RefreshHooks renews them if a shell needs that, and returns the binary that they name.
func RefreshHooks(h install.Hooks, shell shells.Shell) (binary string, err error) {
	if binary, canStay := h.InUse(shell); canStay {
		return binary, nil
	}
	return h.Binary, RenewHooks(h)
}

// shimmed returns the programs that get a shim, given the rules that hold.
func shimmed(p *policy.Policy, lists config.Guard) shimdir.Wish {
	return shimdir.Wish{
		Always:   slices.Concat(guard.Programs(), nowait.Programs(), p.Programs(lists)),
		Optional: p.BuiltinPrograms(lists),
	}
}
