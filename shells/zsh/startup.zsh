# An agent's zsh that reads an rc file or a login file, and may show a prompt.

# Runs from agentsh's line, and from the top block of a startup file.
function __agentsh_start {
	builtin typeset -g __agentsh_armed=yes
	# oh-my-zsh's question about an update would eat the first key.
	builtin zstyle ':omz:update' mode disabled
	if [[ ! -o interactive || -n ${ZSH_EXECUTION_STRING+set} ]]; then
		__agentsh_watch_aliases
		__agentsh_await_command
	fi
	# At the top of a second startup file there is nothing new to undo.
	[[ ${1-} == agentsh-top ]] || __agentsh_apply
	[[ -o interactive ]] || return 0
	[[ -z @SKIP_RC@ ]] || __agentsh_own_history
	__agentsh_hook
	__agentsh_prompt start
	__agentsh_prompt close
	# The rc file may yet overwrite the hook arrays.
	builtin sched +0 __agentsh_late
}

# Runs from the closing block of a startup file. A first prompt that is still to come will apply everything.
function __agentsh_close {
	__agentsh_unwatch_aliases
	if [[ ! -o interactive || -n ${ZSH_EXECUTION_STRING+set}${__agentsh_code-} ]]; then __agentsh_apply; fi
	[[ ! -o interactive || -z ${HISTFILE-} ]] || __agentsh_own_history
	__agentsh_prompt close
}

# A login file has no blocks, and an rc file may return before its closing one. In
# a shell without a prompt, only a trap can act between those files and the command.
function __agentsh_await_command {
	[[ $ZSH_EVAL_CONTEXT == *file* ]] || return 0
	builtin trap '[[ $ZSH_EVAL_CONTEXT == *file* ]] || { builtin trap - DEBUG; __agentsh_close; __agentsh_await_snapshot; }' DEBUG
}

# Calls a function of prompt.zsh, which a shell without a plain prompt never loads.
function __agentsh_prompt {
	((!@PLAIN_PROMPT@)) || "__agentsh_prompt_$1"
}

# Stands in for `alias` while an rc file runs in a shell that shows no prompt:
# zsh expands the aliases in its command before any trap can run.
function __agentsh_watch_aliases {
	! __agentsh_has alias || return 0
	builtin typeset -g __agentsh_watching=yes
	function alias {
		builtin alias "$@" || return
		local __agentsh_word
		for __agentsh_word; do
			if [[ $__agentsh_word == -g || @DROP_LINE@ == *" ${__agentsh_word%%=*} "* ]]; then __agentsh_drop; fi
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
	builtin typeset -g __agentsh_history="${HISTFILE-}" HISTFILE=@HISTORY@
}

function __agentsh_undo_startup {
	builtin emulate -L zsh
	__agentsh_prompt undo
	__agentsh_unwatch_aliases
	builtin typeset -ga precmd_functions preexec_functions
	precmd_functions=(${precmd_functions:#__agentsh_*})
	preexec_functions=(${preexec_functions:#__agentsh_*})
	# This starts a new list, so that the agent's lines stay out of the person's file.
	[[ -z $__agentsh_history || -n @SKIP_RC@ ]] || builtin fc -p $__agentsh_history $HISTSIZE $SAVEHIST
	builtin unset -v __agentsh_armed __agentsh_history
}

function __agentsh_hook {
	builtin emulate -L zsh
	builtin typeset -ga precmd_functions
	precmd_functions=(__agentsh_precmd ${precmd_functions:#__agentsh_precmd})
}

function __agentsh_precmd {
	builtin typeset -g __agentsh_code="$?"
	[[ ${__agentsh_state-} == "agent $$" ]] || return 0
	if [[ -n ${__agentsh_armed-} ]]; then
		builtin typeset -g __agentsh_armed=
		__agentsh_close
		__agentsh_prompt mute
	fi
	__agentsh_lead
	__agentsh_prompt first
}

# Puts the shims first again if a command or a hook has changed PATH.
function __agentsh_lead {
	[[ ${PATH-} == "$__agentsh_path" ]] || __agentsh_ask path
	builtin typeset -g __agentsh_path="${PATH-}"
}

function __agentsh_late {
	[[ ${__agentsh_state-} == "agent $$" ]] || return 0
	if [[ -n ${__agentsh_armed-} ]]; then
		__agentsh_hook
		__agentsh_precmd
	fi
	__agentsh_prompt show
}
