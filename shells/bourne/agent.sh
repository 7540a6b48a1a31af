# The functions with which bash and zsh mend what the user's files and options would do to an agent.
#
# __agentsh_saved collects the commands with which `agentsh off` undoes it all.

function __agentsh_note_environment {
	@DECLARE@__agentsh_seen=@WATCHED@ __agentsh_path="${PATH-}"
}

# Redoes whatever a startup file may have undone. It can run any number of times.
function __agentsh_apply {
	[[ ${__agentsh_seen-} == @WATCHED@ ]] || __agentsh_ask files
	__agentsh_note_environment
	__agentsh_options
	__agentsh_drop
	! __agentsh_has __agentsh_judge_all || __agentsh_judge_all
	return 0
}

# Notes the command $1, which undoes a change, and while options settle $2, which makes it again.
function __agentsh_save {
	@DECLARE@__agentsh_saved="${__agentsh_saved-}$1"$'\n'
	[[ -z ${__agentsh_redo+set} ]] || @DECLARE@__agentsh_redo="$__agentsh_redo${2-}"$'\n'
}

# Whether the definition of $1 is dropped. $2 is its text, and $3 "alias" or "function". profile.Drops says why.
function __agentsh_drops {
	local runs_rm=@RUNS_RM@ trash=@TRASH@ runs_git=@RUNS_GIT@ refuses=@REFUSES@ branches=@BRANCHES@ changers=@CHANGERS@
	local MATCH MBEGIN MEND match mbegin mend
	[[ $2 != *__agentsh_judged* ]] || return 1
	[[ $1 != git ]] || [[ $3 == alias && $2 =~ $runs_git ]] || return 1
	[[ $1 != rm ]] || [[ $2 =~ $runs_rm && ! $2 =~ $trash ]] || return 1
	if [[ $3 == function && $1 != cd ]]; then
		[[ ! $2 =~ $refuses ]] || return 1
		[[ ! $1 =~ $changers || ! " $2" =~ $branches ]] || return 1
	fi
	[[ "${__agentsh_dropped-} " == *" $1 "* ]] || @DECLARE@__agentsh_dropped="${__agentsh_dropped-} $1"
}

# Whether the shell runs one command or a script, and so shows no prompt.
function __agentsh_promptless {
	[[ $- != *i* || -n ${BASH_EXECUTION_STRING+c}${ZSH_EXECUTION_STRING+c} ]]
}

# Once the startup files are done, what changes the meaning of a command line goes
# back to its default. The files themselves may rely on it, so it returns with the next.
function __agentsh_settle {
	local __agentsh_saved=${__agentsh_settled-} __agentsh_redo=${__agentsh_defaults-}
	__agentsh_default_options
	if ((@CLEARS_CDPATH@)) && [[ -n ${CDPATH-} ]]; then __agentsh_reset CDPATH ''; fi
	@DECLARE@__agentsh_settled="$__agentsh_saved" __agentsh_defaults="$__agentsh_redo"
	[[ -n $__agentsh_saved ]] || return 0
	__agentsh_note_functions
	((@TAKES_SNAPSHOT@)) || __agentsh_lend_options "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"
}

function __agentsh_unsettle {
	builtin eval "${__agentsh_settled-}"
	builtin unset -v __agentsh_settled __agentsh_defaults __agentsh_lent
}

# The user's functions were written for the user's options. So a line that calls one runs with those.
function __agentsh_lend_options {
	if [[ -n ${__agentsh_settled-} ]] && __agentsh_calls_function "$1"; then
		builtin eval "$__agentsh_settled"
		@DECLARE@__agentsh_lent=yes
	fi
}

function __agentsh_undo {
	! __agentsh_has __agentsh_end_line || __agentsh_end_line
	! __agentsh_has __agentsh_undo_startup || __agentsh_undo_startup
	! __agentsh_has __agentsh_give_input || __agentsh_give_input
	__agentsh_unsettle
	__agentsh_restore
	builtin unset -v __agentsh_saved __agentsh_state __agentsh_skip_rc __agentsh_seen __agentsh_dropped __agentsh_functions
}
