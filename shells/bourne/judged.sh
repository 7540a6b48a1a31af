# The user's own rules must hold even after a virtual environment or nvm has put
# its folder before the shims. So each of their programs has a one-line function. So
# does a program that a harness has made a function of, which would pass no shim.

function __agentsh_judged {
	if __agentsh_has "__agentsh_own_$1"; then
		# A function of the user's that was kept, such as a lazy loader, still runs.
		__agentsh_allows "$@" && AGENTSH_JUDGED=$1 "__agentsh_own_$1" "${@:2}"
	elif __agentsh_is_builtin "$1"; then
		__agentsh_allows "$@" && builtin "$@"
	elif [[ -x @BINARY@ ]]; then
		@BINARY@ shim "$@"
	else
		builtin command "$@"
	fi
}

function __agentsh_allows {
	local way=--
	[[ $1 != find ]] || way=--keep
	[[ ! -x @BINARY@ ]] || @BINARY@ guard --agent=@AGENT@ --config-dir=@CONFIG_DIR@ "$way" "$@"
}

function __agentsh_judge_all {
	__agentsh_judge @JUDGED@
}

function __agentsh_judge {
	local name body
	for name; do
		# In bash's POSIX mode, a function with such a name is a fatal error.
		[[ -z ${POSIXLY_CORRECT-} || $name != *[!A-Za-z0-9_]* ]] || continue
		if __agentsh_has "$name"; then
			body=$(builtin typeset -f -- "$name")
			[[ $body != *__agentsh_judged* ]] || continue
			builtin eval "function __agentsh_own_$body"
			__agentsh_save "builtin unset -f __agentsh_own_$name; function $body"
		else
			__agentsh_save "! __agentsh_has $name || builtin unset -f $name"
		fi
		builtin eval "function $name { __agentsh_judged '$name' \"\$@\"; }"
	done
}
