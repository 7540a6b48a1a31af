# What every agent's zsh needs besides bourne/core.sh.

function __agentsh_installed {
	builtin whence -p -- "$1" >/dev/null
}

# A project's own rules may name programs that have no shim yet.
function __agentsh_look_for_rules {
	local dir="$PWD"
	while [[ $dir == /* && ! -f $dir/.agentsh.toml ]]; do dir="${dir%/*}"; done
	[[ -z $dir || ${__agentsh_state-} != "agent $$" ]] || { __agentsh_ask path; builtin hash -r; }
}

# A hook of cd. No redirection keeps such a one out of `set -x`, but options that stick to it do.
builtin emulate zsh +o xtrace -c 'function __agentsh_entered { __agentsh_look_for_rules; }'
