# An agent's bash that reads an rc file, and may show a prompt.

# Runs from agentsh's line, and from the top block of a startup file.
function __agentsh_start {
	__agentsh_armed=yes
	__agentsh_apply
	if [[ $- != *i* || $- == *c* ]]; then __agentsh_watch_aliases; fi
	if [[ $- == *i* ]]; then
		__agentsh_own_history
		__agentsh_hook
		__agentsh_prompt close
	fi
	# An rc file may return before its closing block, but not past a RETURN trap.
	local outermost=$((${#FUNCNAME[@]} - 1))
	if [[ ${FUNCNAME[outermost]} == source && ${BASH_SOURCE[outermost]} != */agentsh/hook.bash && -z $(builtin trap -p RETURN) ]]; then
		builtin trap '__agentsh_watch "${BASH_SOURCE[0]-}" "$_" || builtin trap - RETURN' RETURN
	fi
}
# Without this, the functions would neither see the user's trap nor keep their own.
builtin typeset -ft __agentsh_start __agentsh_ask

# Runs from the closing block of a startup file.
function __agentsh_close {
	__agentsh_unwatch_aliases
	__agentsh_apply
	[[ $- != *i* ]] || __agentsh_own_history
	__agentsh_prompt close
}

# Runs from a trap while startup files are read, $1 being the current one, and
# fails when they are done. The trap passes $_ last so that it keeps its value.
function __agentsh_watch {
	[[ ${__agentsh_state-} == "agent $$" && -n ${__agentsh_armed-} ]] || { [[ -n $1 ]] && return 0 || return 1; }
	[[ $- != *i* ]] || __agentsh_hook
	[[ -z $1 ]] || return 0
	__agentsh_close
	return 1
}

# Calls a function of prompt.bash, which a shell without a plain prompt never loads.
function __agentsh_prompt {
	((!@PLAIN_PROMPT@)) || "__agentsh_prompt_$1" || builtin true
}

# Stands in for `alias` while an rc file runs in a shell that shows no prompt:
# nothing else would see an alias that is defined after agentsh's line.
function __agentsh_watch_aliases {
	! __agentsh_has alias || return 0
	__agentsh_watching=yes
	function alias {
		builtin alias "$@" || return
		local __agentsh_word
		for __agentsh_word; do
			if [[ @DROP_LINE@ == *" ${__agentsh_word%%=*} "* ]]; then __agentsh_drop; fi
		done
	}
}

function __agentsh_unwatch_aliases {
	[[ -z ${__agentsh_watching-} ]] || builtin unset -f alias
	builtin unset -v __agentsh_watching
}

# What an agent types goes to a file of its own.
function __agentsh_own_history {
	[[ -n @HISTORY@ && ${HISTFILE-} != @HISTORY@ ]] || return 0
	__agentsh_history=${HISTFILE-}
	HISTFILE=@HISTORY@
}

function __agentsh_undo_startup {
	__agentsh_prompt undo
	__agentsh_unwatch_aliases
	# bash writes what it has in memory to the file. Under skip_rc, it would also cut that short.
	if [[ -n ${__agentsh_history-} && -z @SKIP_RC@ ]]; then
		builtin history -c
		HISTFILE=$__agentsh_history
		builtin history -r 2>/dev/null || builtin true
	fi
	builtin unset -v __agentsh_armed __agentsh_history
}

# Makes __agentsh_precmd the last thing to run before each prompt.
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
			__agentsh_close
		elif [[ ${PATH-} != "$__agentsh_path" ]]; then
			__agentsh_ask path
			__agentsh_path=${PATH-}
		fi
		__agentsh_hook
		__agentsh_prompt show
	fi
	[[ $- == *e* ]] || return "$code"
}
