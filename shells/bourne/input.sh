# What a line gets for its stdin, in a shell that may have a terminal. The binary decides.

# Tells the binary the line $2, and the aliases and functions that it may call. wire.go lists the reasons $1.
function __agentsh_ask_about {
	[[ ! -x @BINARY@ ]] || builtin eval "$({
		builtin printf '%s\0' "$2"
		__agentsh_definitions "$2"
	} | @BINARY@ init @SHELL@ --again="$1" --pid="$$" --flags="$-")"
}

# For the one command of a shell without a prompt. A pipe from the harness stays.
function __agentsh_no_input {
	__agentsh_give_input
	if ((@CLOSES_STDIN@)) && [[ -t 0 ]]; then __agentsh_ask_about input "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"; fi
}

# The binary's answer for a line that is to read end-of-file. Each NAME=VALUE lasts as long as that.
function __agentsh_withhold_input {
	[[ -t 0 ]] || return 0
	__agentsh_close_stdin
	@DECLARE@__agentsh_for_line=" $* "
	(($# == 0)) || builtin export "${@?}"
}

function __agentsh_give_input {
	__agentsh_open_stdin
	local rest="${__agentsh_for_line-}" assignment now
	while [[ $rest == *=* ]]; do
		rest="${rest# }"
		assignment="${rest%% *}" rest="${rest#* }"
		builtin eval "now=\${${assignment%%=*}-}"
		[[ $now != "${assignment#*=}" ]] || builtin unset -v "${assignment%%=*}"
	done
	builtin unset -v __agentsh_for_line
}
