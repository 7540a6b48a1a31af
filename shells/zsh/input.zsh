# What bourne/input.sh needs of zsh.

function __agentsh_close_stdin {
	[[ -z ${__agentsh_stdin-} ]] || return 0
	builtin typeset -g __agentsh_stdin
	exec {__agentsh_stdin}<&0 </dev/null
}

function __agentsh_open_stdin {
	[[ -z ${__agentsh_stdin-} ]] || exec <&$__agentsh_stdin {__agentsh_stdin}<&-
	builtin typeset -g __agentsh_stdin=
}

# zsh has expanded the aliases already. A theme's functions are too many to print for every line.
function __agentsh_definitions {
	builtin emulate -L zsh
	local -a words=(${=1//[^[:alnum:]_.:+-]/ })
	[[ -z ${${(k)functions}:*words} ]] || builtin typeset -f
}
