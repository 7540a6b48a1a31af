# The cures for a line that was written for a bash script, and is typed at zsh's prompt.

# Skips the rest of the typed line, which ends with the status $1. In this trap, err_exit skips
# one command, and return the others of its level. Hooks are not below "toplevel".
function __agentsh_skip_line {
	builtin typeset -g __agentsh_skipping="$1"
	__agentsh_end_cures_later
	builtin trap 'if [[ $ZSH_EVAL_CONTEXT == toplevel* ]]; then builtin setopt err_exit; builtin return $__agentsh_skipping; fi' DEBUG
}

function __agentsh_can_skip {
	[[ -o debug_before_cmd && ! -o local_traps && ! -o local_options ]] && ! __agentsh_has TRAPDEBUG
}

# The last place among the hooks is the prompt's.
function __agentsh_end_cures_later {
	precmd_functions=(__agentsh_end_cures "${precmd_functions[@]}")
}

function __agentsh_end_cures {
	[[ ${functions[TRAPZERR]-} != *__agentsh_failure* ]] || builtin unfunction TRAPZERR
	[[ -z ${__agentsh_skipping-} ]] || builtin trap - DEBUG
	builtin unset -v __agentsh_skipping
	builtin emulate -L zsh
	precmd_functions=(${precmd_functions:#__agentsh_end_cures})
}

# A trap function that fails interrupts the line, but no further up than a `source` or an `eval`.
function __agentsh_catch_errexit {
	__agentsh_end_cures_later
	__agentsh_has TRAPZERR || function TRAPZERR {
		local __agentsh_failure="$?"
		[[ -o err_exit && $ZSH_SUBSHELL == 0 ]] || return 0
		builtin unsetopt err_exit
		! __agentsh_can_skip || __agentsh_skip_line "$__agentsh_failure"
		return "$__agentsh_failure"
	}
}

# From now on, these names are ordinary variables in each line that may use them.
# __agentsh_value_of_NAME keeps the value from one such line to the next.
function __agentsh_lend_names {
	builtin emulate -L zsh
	builtin typeset -gaU __agentsh_names
	__agentsh_names+=("$@")
}

# Puts into reply the lent names that the line $1 may use: itself, or in a function that the agent has defined.
function __agentsh_names_in {
	builtin emulate -L zsh
	local name text=$1
	local -a words=(${=1//[^[:alnum:]_.:+-]/ }) users=(${=__agentsh_functions})
	local -a agents=(${${${(k)functions}:#*agentsh*}:|users})
	if [[ -n ${agents:*words} ]]; then
		for name in $agents; do text+=$functions[$name]; done
	fi
	reply=()
	for name in $__agentsh_names; do
		# A line that assigns a list means zsh's own.
		[[ $text != *$name(|+)=\(* ]] || continue
		[[ $text != *(\$(|\{)$name|$name=|(read|for|unset|\(\(|-v|getopts)*$name)* ]] || reply+=($name)
	done
}

# Only a function's local can hide a special variable. So such a line runs here, and is skipped afterwards.
function __agentsh_run_lending {
	local -a reply
	__agentsh_names_in "$1"
	[[ -n ${reply[*]-} ]] && __agentsh_can_skip || return 0
	local __agentsh_result=1
	{
		__agentsh_hide "$1" "${reply[@]}"
	} always {
		__agentsh_skip_line "$__agentsh_result"
	}
}

function __agentsh_hide {
	local __agentsh_name __agentsh_line="$1"
	for __agentsh_name in "${@:2}"; do
		builtin local -h "$__agentsh_name"
		builtin eval "$__agentsh_name=\${__agentsh_value_of_$__agentsh_name-}"
	done
	{
		__agentsh_evaluate
	} always {
		for __agentsh_name in "${@:2}"; do
			builtin eval "builtin typeset -g __agentsh_value_of_$__agentsh_name=\"\${$__agentsh_name-}\""
		done
	}
}

# The line starts with the last one's status. Its EXIT trap runs as this returns, while the names are still hidden.
function __agentsh_evaluate {
	() { return "${__agentsh_code:-0}"; } && builtin :
	builtin eval "$__agentsh_line"
	__agentsh_result=$?
}
