# The functions of an agent's shell that bash and zsh share. Aliases are off while
# they are read. Claude Code replays functions from a snapshot and loses plain
# variables, so every value that they need is written into them.
#
# __agentsh_saved collects the commands with which `agentsh off` undoes it all.

# Has the binary look at the environment again; wire.go lists the reasons.
function __agentsh_ask {
	[[ ! -x @BINARY@ ]] || builtin eval "$(@BINARY@ init @SHELL@ --again="$1" --pid="$$" --flags="$-")"
}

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

function __agentsh_save {
	@DECLARE@__agentsh_saved="${__agentsh_saved-}$1"$'\n'
}

# Whether the alias or function $1, with the text $2, is dropped.
function __agentsh_drops {
	local runs_rm=@RUNS_RM@ trash=@TRASH@ MATCH MBEGIN MEND match mbegin mend
	[[ $2 != *__agentsh_judged* ]] || return 1
	[[ $1 != rm ]] || [[ $2 =~ $runs_rm && ! $2 =~ $trash ]] || return 1
	[[ "${__agentsh_dropped-} " == *" $1 "* ]] || @DECLARE@__agentsh_dropped="${__agentsh_dropped-} $1"
}

# Claude Code's snapshot ends by setting PATH. This trap then puts the shims back, once.
function __agentsh_await_snapshot {
	((@REPLAYS@)) || return 0
	@DECLARE@__agentsh_lead=@LEAD@
	builtin trap '[[ ${PATH-} == "$AGENTSH_SHIMS":* ]] || { builtin trap - DEBUG; __agentsh_after_snapshot; }' DEBUG
}

function __agentsh_after_snapshot {
	PATH=$__agentsh_lead:$PATH
	! __agentsh_has __agentsh_helpers || __agentsh_helpers
}

# Whether the shell runs one command or a script, and so shows no prompt.
function __agentsh_promptless {
	[[ $- != *i* || -n ${BASH_EXECUTION_STRING+c}${ZSH_EXECUTION_STRING+c} ]]
}

# A command that would read the agent's terminal reads end-of-file. A pipe from the harness stays.
function __agentsh_no_input {
	if ((@CLOSES_STDIN@)) && [[ -t 0 ]]; then __agentsh_close_stdin; fi
}

# Once the startup files are done, what changes the meaning of a command line goes
# back to its default. The files themselves may rely on it, so it returns with the next.
function __agentsh_settle {
	local __agentsh_saved=${__agentsh_settled-}
	__agentsh_default_options
	if ((@CLEARS_CDPATH@)) && [[ -n ${CDPATH-} ]]; then __agentsh_reset CDPATH ''; fi
	@DECLARE@__agentsh_settled="$__agentsh_saved"
}

function __agentsh_unsettle {
	builtin eval "${__agentsh_settled-}"
	builtin unset -v __agentsh_settled
}

function __agentsh_undo {
	! __agentsh_has __agentsh_undo_startup || __agentsh_undo_startup
	__agentsh_open_stdin
	__agentsh_unsettle
	__agentsh_restore
	builtin unset -v __agentsh_saved __agentsh_state __agentsh_skip_rc __agentsh_seen __agentsh_dropped
}

# Only the shell itself can turn itself off and on.
function agentsh {
	if [[ $# == 1 && $1 == off && ${AGENT_DETECTED-} == true ]]; then
		[[ ${__agentsh_state-} != "agent $$" ]] || __agentsh_undo
		@DECLARE@__agentsh_mode="${AGENTSH_MODE-}"
		builtin export AGENTSH_MODE=human
		builtin eval "$(@BINARY@ init @SHELL@ --pid="$$")"
	elif [[ $# == 1 && $1 == on && -n ${__agentsh_mode+set} ]]; then
		if [[ -n $__agentsh_mode ]]; then builtin export AGENTSH_MODE="$__agentsh_mode"; else builtin unset -v AGENTSH_MODE; fi
		builtin unset -v __agentsh_mode
		builtin eval "$(AGENTSH_MODE=agent @BINARY@ init @SHELL@ --pid="$$")"
	elif __agentsh_installed agentsh; then
		builtin command agentsh "$@"
	else
		@BINARY@ "$@"
	fi
}
