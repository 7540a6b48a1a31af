# An agent's bash, 3.2 or later. __agentsh_saved collects the commands that undo it.

function __agentsh_start {
	__agentsh_state="agent $$" __agentsh_armed=yes __agentsh_skip_rc=@SKIP_RC@
	local inherited=${BASH_ENV-}
	__agentsh_apply || builtin true
	if [[ $- != *i* || $- == *c* ]]; then __agentsh_watch_aliases; fi
	# Codex reads .bashrc for its snapshot only if BASH_ENV is not set, and the hook is why it is.
	# shellcheck disable=SC2016 # the text of its command
	if [[ ${BASH_EXECUTION_STRING-} == *BASH_ENV*'$HOME/.bashrc'* && $inherited == */agentsh/hook.bash && -z ${AGENTSH_BASH_ENV-} ]]; then
		builtin unset -v BASH_ENV
	fi
	if [[ $- == *i* ]]; then
		__agentsh_hook || builtin true
		__agentsh_prompt close || builtin true
	fi
	# An rc file may return before its closing block, but not past a RETURN trap.
	local outermost=$((${#FUNCNAME[@]} - 1))
	if [[ ${FUNCNAME[outermost]} == source && ${BASH_SOURCE[outermost]} != */agentsh/hook.bash && -z $(builtin trap -p RETURN) ]]; then
		builtin trap '__agentsh_watch "${BASH_SOURCE[0]-}" "$_" || builtin trap - RETURN' RETURN
	fi
}
# Without this, the function would neither see the user's trap nor keep its own.
builtin typeset -ft __agentsh_start

# Runs from the closing block of an rc file.
function __agentsh_close {
	__agentsh_unwatch_aliases
	__agentsh_apply || builtin true
	__agentsh_prompt close || builtin true
}

# Runs from a trap while startup files are read, $1 being the current one, and
# fails when they are done. The trap passes $_ last so that it keeps its value.
function __agentsh_watch {
	[[ ${__agentsh_state-} == "agent $$" && -n ${__agentsh_armed-} ]] || { [[ -n $1 ]] && return 0 || return 1; }
	[[ $- != *i* ]] || __agentsh_hook
	[[ -z $1 ]] || return 0
	__agentsh_apply
	return 1
}

# Makes __agentsh_precmd the last thing to run before each prompt.
# shellcheck disable=SC2178,SC2128 # PROMPT_COMMAND is a string or an array
function __agentsh_hook {
	local hook=__agentsh_precmd last
	if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
		# bash-preexec loses track of commands if anything follows it in PROMPT_COMMAND.
		[[ " ${precmd_functions[*]-}" == *[[:space:]]$hook ]] || precmd_functions+=("$hook")
	elif __agentsh_has __vsc_prompt_cmd_original; then
		# VS Code would take anything after its own function for a typed command.
		[[ ${__vsc_original_prompt_command-} == *$hook ]] || __vsc_original_prompt_command+=$'\n'$hook
		[[ ${PROMPT_COMMAND-} != __vsc_prompt_cmd ]] || PROMPT_COMMAND=__vsc_prompt_cmd_original
		[[ -z ${PROMPT_COMMAND[999]-} ]] || builtin unset -v 'PROMPT_COMMAND[999]'
	elif [[ -z ${VSCODE_SHELL_INTEGRATION-} ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
		# A slot of its own survives a theme's PROMPT_COMMAND=..., which sets only the first.
		PROMPT_COMMAND[999]=$hook
		for last in "${PROMPT_COMMAND[@]}"; do :; done
		[[ $last == "$hook" ]] || PROMPT_COMMAND+=("$hook")
	else
		[[ ${PROMPT_COMMAND-} == *$hook ]] || PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$hook
	fi
	return 0
}

# After `agentsh off` it stays in PROMPT_COMMAND, where others may have copied it, and does nothing.
function __agentsh_precmd {
	local code=$?
	if [[ ${__agentsh_state-} == "agent $$" ]]; then
		if [[ -n ${__agentsh_armed-} ]]; then
			__agentsh_armed='' __agentsh_prompted=yes
			__agentsh_apply || builtin true
			__agentsh_prompt close || builtin true
		fi
		__agentsh_hook
		__agentsh_prompt show || builtin true
	fi
	[[ $- == *e* ]] || return "$code"
}

function __agentsh_options {
	local option
	for option in @OPTIONS@; do
		case $option in
		+o*) if [[ -o ${option#* } ]]; then builtin set +o "${option#* }" && __agentsh_saved+="builtin set -o ${option#* }"$'\n'; fi ;;
		+s*) if builtin shopt -q "${option#* }"; then builtin shopt -u "${option#* }" && __agentsh_saved+="builtin shopt -s ${option#* }"$'\n'; fi ;;
		-s*) builtin shopt -q "${option#* }" || { builtin shopt -s "${option#* }" && __agentsh_saved+="builtin shopt -u ${option#* }"$'\n'; } ;;
		esac
	done
}

# An alias called "-" cannot be replayed from a snapshot without an error.
function __agentsh_drop_aliases {
	local name definition
	__agentsh_any -a || return 0
	for name in - @DROP@; do
		builtin alias -- "$name" || continue
		# In POSIX mode the definition comes without the word "alias".
		definition=$(builtin alias -- "$name") && definition=${definition#alias }
		__agentsh_saved+="builtin alias -- ${definition#-- }"$'\n'
		builtin unalias -- "$name"
	done >/dev/null 2>&1
}

function __agentsh_drop_functions {
	local name
	__agentsh_survey
	__agentsh_any -A function -X '__agentsh_*' || return 0
	for name in @DROP@; do
		if builtin typeset -F -- "$name" && ! __agentsh_is_wrapper "$name"; then
			__agentsh_saved+=$(builtin typeset -f -- "$name")$'\n'
			builtin unset -f -- "$name"
		fi
	done >/dev/null 2>&1
}

# Most shells of `bash -c` have nothing to search. A bash without compgen is taken to have.
function __agentsh_any {
	local listed=0
	builtin compgen "$@" >/dev/null 2>&1 || listed=$?
	[[ $listed != 1 ]] || ! builtin shopt -q progcomp 2>/dev/null
}

# The rc file may have replaced a wrapper. Reading functions takes a subshell, so one reads all.
function __agentsh_survey {
	__agentsh_bodies=
	if __agentsh_has agentsh; then __agentsh_bodies=$(builtin typeset -f -- agentsh @WRAP@ @DENIED_PROGRAMS@) || builtin true; fi
}

function __agentsh_is_wrapper {
	[[ $__agentsh_bodies == *"__agentsh_run '$1' "* ]]
}

# Turning off an attribute that no one sets is the one test that prints nothing.
function __agentsh_has {
	builtin typeset -f +t -- "$1"
}

function __agentsh_installed {
	builtin type -P -- "$1" >/dev/null
}

function __agentsh_wrap {
	local name definition
	for name; do
		# In POSIX mode, a function with such a name is a fatal error.
		[[ ! -o posix || $name != *[!A-Za-z0-9_]* ]] || continue
		! __agentsh_is_wrapper "$name" || continue
		if __agentsh_has "$name"; then builtin eval "function __agentsh_own_$(builtin typeset -f -- "$name")"; fi
		definition="function $name { __agentsh_run '$name' \"\$@\"; }"
		builtin eval "$definition"
		__agentsh_bodies+=$definition
	done
}

function __agentsh_unwrap {
	local name definition
	__agentsh_survey
	for name; do
		if __agentsh_has "$name" && __agentsh_is_wrapper "$name"; then
			builtin unset -f -- "$name"
			if __agentsh_has "__agentsh_own_$name"; then
				definition=$(builtin typeset -f -- "__agentsh_own_$name")
				builtin eval "function ${definition#__agentsh_own_}"
				builtin unset -f -- "__agentsh_own_$name"
			fi
		fi
	done
}

# Aliases are off meanwhile: the saved functions have had theirs expanded already.
function __agentsh_restore {
	local aliased=
	builtin shopt -q expand_aliases && aliased=yes
	builtin shopt -u expand_aliases
	builtin eval "${__agentsh_saved-}"
	[[ -z $aliased ]] || builtin shopt -s expand_aliases
}

# Printing a trap to a closed stdout fails, which tells without a process that there
# is one. bash 3 would print it later instead; and it cannot give INT back to a job.
function __agentsh_may_forward {
	if [[ ! -e /dev/fd/0 ]] || builtin jobs %% >/dev/null; then
		return 1
	elif ((BASH_VERSINFO[0] < 4)); then
		[[ $- != *i* && -z $(builtin trap -p TERM HUP) ]]
	else
		builtin trap -p TERM HUP >&-
	fi
}

function __agentsh_exec {
	if ((BASH_SUBSHELL > 0)) && __agentsh_may_forward 2>/dev/null; then
		__agentsh_forward "$@"
	elif __agentsh_has command; then
		builtin command "$@"
	else
		# Behind `builtin` it takes longer, so only a function of that name gets that.
		\command "$@"
	fi
}

# `git fetch & kill $!` signals the subshell that runs the function, not git. So a
# subshell with no jobs or traps of its own passes the signal on.
function __agentsh_forward {
	local __agentsh_signal='' __agentsh_code=0
	builtin trap __agentsh_signal=TERM TERM
	builtin trap __agentsh_signal=HUP HUP
	(builtin trap - INT QUIT && builtin exec "$@") <&0 &
	# Before bash 5, a signal does not interrupt `builtin wait`.
	[[ -n $__agentsh_signal ]] || wait "$!" || __agentsh_code=$?
	if [[ -n $__agentsh_signal ]]; then
		builtin kill -s "$__agentsh_signal" "$!" 2>/dev/null || builtin true
		wait "$!"
		builtin exit
	fi
	builtin trap - TERM HUP
	return "$__agentsh_code"
}
