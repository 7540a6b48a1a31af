# An agent's bash that reads an rc file, and may show a prompt.

# Runs from agentsh's line, and from the top block of a startup file.
function __agentsh_start {
	__agentsh_armed=yes
	__agentsh_unsettle
	__agentsh_apply
	if __agentsh_promptless; then __agentsh_stand_in alias; fi
	if [[ $- == *i* ]]; then
		__agentsh_own_history
		__agentsh_hook
		__agentsh_prompt close
	fi
	local outermost=$((${#FUNCNAME[@]} - 1))
	if [[ ${FUNCNAME[outermost]} != source || ${BASH_SOURCE[outermost]} == */agentsh/hook.bash ]]; then
		# No startup file is running.
		! __agentsh_has __agentsh_arrive || __agentsh_arrive
		! __agentsh_promptless || { __agentsh_settle; __agentsh_no_input; }
		return 0
	fi
	# A file may return before its closing block. A RETURN trap then fires if `source`
	# has read it, and else a DEBUG trap before the next command. VS Code would take
	# over a DEBUG trap that it finds, so there it is set only where it must be.
	local traps
	local watch='[[ -n ${__agentsh_state-} ]] && __agentsh_watch "${BASH_SOURCE[0]-}" "$_"'
	# If the hook has paused `set -x`, that is on again when the traps fire.
	local untraced=${__agentsh_xtrace:+2>/dev/null}
	traps=$(builtin trap -p RETURN DEBUG)
	[[ $traps != *RETURN* || $traps == *__agentsh_* ]] || return 0
	builtin trap '{ '"$watch"' || builtin trap - RETURN; } '"$untraced" RETURN
	# From agentsh's line, in the middle of a file, a DEBUG trap of the user's may be hidden.
	[[ $1 == agentsh-top && ( $traps != *DEBUG* || $traps == *'trap - DEBUG'* ) ]] || return 0
	__agentsh_shield
	if [[ -z ${__agentsh_prompted-}${VSCODE_SHELL_INTEGRATION-} ]] || ((@RC_EXECS@)); then
		builtin trap '{ '"$watch"' || builtin trap - DEBUG; } '"$untraced" DEBUG
	fi
	# This lets the trap see into functions and other files.
	if ((@RC_EXECS@)) && [[ $- != *T* ]]; then builtin set -T && __agentsh_traced=yes; fi
}
# Without this, the functions would neither see the user's traps nor keep their own.
builtin typeset -ft __agentsh_start __agentsh_ask

# Runs from the closing block of a startup file.
function __agentsh_close {
	__agentsh_remove alias
	__agentsh_apply
	[[ $- != *i* ]] || __agentsh_own_history
	__agentsh_prompt close
	__agentsh_greet_editor
}

# Runs from the traps while startup files are read, $1 being the current one, and
# fails when they are done. The traps pass $_ last so that it keeps its value.
function __agentsh_watch {
	[[ $- != *i* || ${__agentsh_state-} != "agent $$" ]] || __agentsh_hook
	[[ ${__agentsh_state-} == "agent $$" && -n ${__agentsh_armed-} ]] || { [[ -n $1 ]] && return 0 || return 1; }
	if [[ -n $1 ]]; then
		((!@RC_EXECS@ || !@SHIELDS@)) || __agentsh_watch_exec "$BASH_COMMAND"
		return 0
	fi
	__agentsh_finish
	return 1
}

# Runs when the startup files are done.
function __agentsh_finish {
	[[ -z ${__agentsh_traced-} ]] || builtin set +T
	__agentsh_traced=
	__agentsh_unshield
	__agentsh_close
	__agentsh_settle
	! __agentsh_has __agentsh_arrive || __agentsh_arrive
	((!@TAKES_SNAPSHOT@)) || __agentsh_ready_for_snapshot
}

# VS Code holds a command for five seconds if that is sent after the first mark of
# its script, and before the one that ends the prompt. Any slower start makes this
# likely, agentsh's too. So the marks of an empty prompt go first, as the rc file ends.
function __agentsh_greet_editor {
	[[ -n ${VSCODE_INJECTION-} && -n ${VSCODE_SHELL_INTEGRATION-} && -z ${__agentsh_greeted-} && -t 1 ]] || return 0
	__agentsh_greeted=yes
	__agentsh_promptless || builtin printf '\033]633;A\a\033]633;B\a'
}

function __agentsh_as_read {
	if [[ /dev/fd/0 -ef /dev/null ]] && __agentsh_offers_no "$@"; then
		builtin printf '%s\n' 'agentsh: answered no to a question of the shell' >&2
		builtin read "$@" <<<n
	else
		builtin read "$@" || __agentsh_unanswered
	fi
}

# What an agent types goes to a file of its own.
function __agentsh_own_history {
	[[ -n @HISTORY@ ]] || return 0
	[[ ${HISTFILE-} == @HISTORY@ ]] || __agentsh_history=${HISTFILE-} HISTFILE=@HISTORY@
	# __agentsh_signal and editors read each typed line from the history.
	local name
	for name in HISTCONTROL HISTIGNORE HISTTIMEFORMAT; do
		[[ -z ${!name-} ]] || __agentsh_reset "$name" ''
	done
}

function __agentsh_undo_startup {
	__agentsh_prompt undo
	__agentsh_remove alias read exit logout exec
	local signal='$({ __agentsh_signal; } 2>/dev/null)'
	[[ -z ${PS0-} ]] || PS0=${PS0//"$signal"/}
	# bash writes what it has in memory to the file. Under skip_rc, it would also cut that short.
	if [[ -n ${__agentsh_history-} && -z @SKIP_RC@ ]]; then
		HISTFILE=$__agentsh_history
		# bash 3 would append as many lines as the agent has typed. It forgets their number only
		# when it has appended them somewhere, from a list that is longer than that.
		if ((BASH_VERSINFO[0] < 4)); then { builtin history -r; builtin history -s :; builtin history -a /dev/null; } 2>/dev/null || builtin true; fi
		builtin history -c
		builtin history -r 2>/dev/null || builtin true
	fi
	builtin unset -v __agentsh_armed __agentsh_history __agentsh_due
}

# Makes __agentsh_precmd the last thing to run before each prompt.
function __agentsh_hook {
	# The redirection keeps it out of `set -x`.
	local hook='{ __agentsh_precmd; } 2>/dev/null' last
	if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
		# bash-preexec loses track of commands if anything follows it in PROMPT_COMMAND.
		[[ " ${precmd_functions[*]-}" == *[[:space:]]__agentsh_precmd ]] || precmd_functions+=(__agentsh_precmd)
	elif __agentsh_has __vsc_prompt_cmd_original; then
		# VS Code would take anything after its own function for a typed command.
		[[ ${__vsc_original_prompt_command-} == *"$hook" ]] || __vsc_original_prompt_command+=$'\n'$hook
		[[ ${PROMPT_COMMAND-} != __vsc_prompt_cmd ]] || PROMPT_COMMAND=__vsc_prompt_cmd_original
		[[ -z ${PROMPT_COMMAND[999]-} ]] || builtin unset -v 'PROMPT_COMMAND[999]'
	elif [[ -z ${VSCODE_SHELL_INTEGRATION-} ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
		# A slot of its own survives a theme's PROMPT_COMMAND=..., which sets only the first.
		PROMPT_COMMAND[999]=$hook
		for last in "${PROMPT_COMMAND[@]}"; do :; done
		[[ $last == "$hook" ]] || PROMPT_COMMAND+=("$hook")
	else
		[[ ${PROMPT_COMMAND-} == *"$hook" ]] || PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$hook
	fi
	return 0
}

# After `agentsh off` it stays in PROMPT_COMMAND, where others may have copied it, and does nothing.
function __agentsh_precmd {
	local code=$?
	if [[ ${__agentsh_state-} == "agent $$" ]]; then
		__agentsh_after_line
		if [[ -n ${__agentsh_armed-} ]]; then
			__agentsh_armed='' __agentsh_prompted=yes __agentsh_dir=$PWD
			__agentsh_finish
		elif [[ ${PATH-} != "$__agentsh_path" || $PWD != "${__agentsh_dir-}" ]]; then
			__agentsh_ask path
			__agentsh_path=${PATH-} __agentsh_dir=$PWD
		fi
		local hooked=${PROMPT_COMMAND-}
		__agentsh_hook
		__agentsh_prompt show
		if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
			__agentsh_arm_signal
		elif [[ $hooked == "${PROMPT_COMMAND-}" ]]; then
			# Nothing follows this function before the prompt, so the next command is a typed one.
			__agentsh_arm_trap
		fi
	fi
	[[ $- == *e* ]] || return "$code"
} 2>/dev/null
builtin typeset -ft __agentsh_precmd

# Closes stdin for each typed command. A DEBUG trap does not fire before a subshell,
# and is VS Code's or bash-preexec's. But bash 4.4 expands PS0 just before it runs a
# line. That happens in a subshell, which signals the shell itself to do the work.
function __agentsh_arm_signal {
	builtin shopt -q promptvars || return 0
	# During the trap, BASH_COMMAND is still the last line's, and VS Code would report that.
	# It can read the history instead, if that has every line.
	if [[ ${__vsc_history_verify-} == 0 ]]; then
		[[ -z ${HISTCONTROL-} ]] || return 0
		__agentsh_reset __vsc_history_verify 1
	fi
	builtin trap '{ __agentsh_on_signal "$_"; } 2>/dev/null' URG
	[[ ${PS0-} == *__agentsh_signal* ]] || PS0+='$({ __agentsh_signal; } 2>/dev/null)'
}

function __agentsh_signal {
	[[ ! -o history || ${__agentsh_state-} != "agent $$" ]] || builtin kill -URG $$
}

function __agentsh_on_signal {
	! __agentsh_take_line "$1" || __agentsh_watch_sources
}

# Fails if the history has no new line. It may have left that out, and the line then keeps the terminal.
function __agentsh_take_line {
	local entry
	entry=$(HISTTIMEFORMAT='' builtin history 1)
	[[ $entry != "${__agentsh_entry-}" ]] || return 1
	__agentsh_entry=$entry __agentsh_due='' __agentsh_last=${1-}
	builtin export -n __agentsh_entry __agentsh_last
	__agentsh_before_line "${entry#*[0-9][ *] }"
	# A DEBUG trap runs once the line's own redirection is in place.
	[[ $entry != */dev/tty* || -n ${PS0-} ]] || __agentsh_give_input
	builtin hash -r
}

# A file that a line sources may replace PROMPT_COMMAND, which gives stdin back.
function __agentsh_watch_sources {
	# Printing a trap to a closed stdout fails, which tells that the user has one.
	builtin trap -p RETURN >&- 2>/dev/null && builtin trap '{ __agentsh_hook "$_"; } 2>/dev/null' RETURN
	return 0
}

# Before bash 4.4 there is no PS0, so a DEBUG trap has to do. It follows one that is set already.
# Alone, it ends itself, since every trap costs bash 3 its PIPESTATUS.
function __agentsh_arm_trap {
	local traps words ours='[[ -n ${__agentsh_due-} ]] && __agentsh_take_line "$_"'
	[[ -o history ]] || return 0
	traps=$(builtin trap -p RETURN)
	[[ -n $traps && $traps != *__agentsh_watch* ]] || builtin trap '{ __agentsh_hook "$_"; } 2>/dev/null' RETURN
	__agentsh_entry=$(HISTTIMEFORMAT='' builtin history 1) __agentsh_due=yes
	traps=$(builtin trap -p DEBUG)
	[[ $traps != *__agentsh_due* ]] || return 0
	if [[ -z $traps || $traps == *__agentsh_watch* ]]; then
		ours="if $ours; then builtin trap - DEBUG; builtin : \"\$__agentsh_last\"; fi 2>/dev/null"
	else
		builtin eval "words=($traps)"
		ours=${words[2]-}$'\n'"{ $ours || builtin true; } 2>/dev/null"
	fi
	builtin eval 'builtin trap "$ours" DEBUG'
}
builtin typeset -ft __agentsh_on_signal __agentsh_watch_sources __agentsh_arm_trap
