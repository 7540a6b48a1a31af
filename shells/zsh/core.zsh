# What every agent's zsh needs besides bourne/core.sh.

function __agentsh_installed {
	builtin whence -p -- "$1" >/dev/null
}

# A hook of cd: a project's own rules may name programs that have no shim yet.
function __agentsh_entered {
	{
		local dir="$PWD"
		while [[ $dir == /* && ! -f $dir/.agentsh.toml ]]; do dir="${dir%/*}"; done
		[[ -z $dir || ${__agentsh_state-} != "agent $$" ]] || { __agentsh_ask path; builtin hash -r; }
	} 2>/dev/null
}
