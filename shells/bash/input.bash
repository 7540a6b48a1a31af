# What bourne/input.sh needs of bash.

# bash 3 has no {name}<&0, so the number is one that nobody picks. It also crashes after
# `command exec`, and `builtin exec` would not keep the redirections.
function __agentsh_close_stdin {
	[[ -z ${__agentsh_stdin-} ]] || return 0
	# Only a low limit on open files can fail this, and in POSIX mode a failed exec ends the shell.
	{ builtin true 219<&0 && ! __agentsh_has exec && exec 219<&0 </dev/null && __agentsh_stdin=219; } 2>/dev/null || return 0
}

function __agentsh_open_stdin {
	[[ -n ${__agentsh_stdin-} ]] || return 0
	local own=
	# A function that has been named exec since would keep the terminal from the prompt.
	if __agentsh_has exec; then
		own=$(builtin typeset -f exec)
		builtin unset -f exec
	fi
	exec <&219 219<&-
	builtin eval "$own"
	__agentsh_stdin=
}

function __agentsh_definitions {
	builtin alias
	builtin typeset -f
}
