# An agent's zsh that reads an rc file or a login file, and may show a prompt.
#
# The functions that zsh calls as hooks have no stderr, which keeps them out of `set -x`.

# Runs from agentsh's line, and from the top block of a startup file.
function __agentsh_start {
	# .zshenv may have moved the other files, and the binary has not read those.
	if [[ $1 == agentsh-top && ${ZDOTDIR:-$HOME} != @RC_FOLDER@ && ${ZDOTDIR-} != "${__agentsh_read-}" ]]; then
		builtin typeset -g __agentsh_read="${ZDOTDIR-}"
		ZDOTDIR=${ZDOTDIR-} __agentsh_ask rc
		return 0
	fi
	builtin typeset -g __agentsh_armed=yes
	__agentsh_unsettle
	# oh-my-zsh's question about an update would eat the first key.
	builtin zstyle ':omz:update' mode disabled
	# At the top of a second startup file there is nothing new to undo.
	[[ $1 == agentsh-top ]] || __agentsh_apply
	if [[ -o interactive ]]; then
		[[ -z @SKIP_RC@ ]] || __agentsh_own_history
		__agentsh_hook
		__agentsh_prompt start
		__agentsh_prompt close
		# The rc file may yet overwrite the hook arrays.
		builtin sched +0 __agentsh_late
	fi
	if __agentsh_promptless; then __agentsh_stand_in alias; fi
	# In a script, the outermost context is "toplevel" and no prompt or command follows.
	if [[ $ZSH_EVAL_CONTEXT != *file* || ( ! -o interactive && -z ${ZSH_EXECUTION_STRING+c} ) ]]; then
		! __agentsh_promptless || { __agentsh_settle; __agentsh_no_input; }
		return 0
	fi
	__agentsh_shield
	((!@RC_UPDATES@)) || __agentsh_stand_in zstyle
	__agentsh_await_command
}

# A login file has no blocks, and an rc file may return before its closing one. In
# a shell without a prompt, only a trap can act between those files and the command.
function __agentsh_await_command {
	if ((@RC_EXECS@ && @SHIELDS@)); then
		builtin trap 'if [[ $ZSH_EVAL_CONTEXT == *file* ]]; then __agentsh_watch_exec "$ZSH_DEBUG_CMD"; else builtin trap - DEBUG; __agentsh_after_files; fi' DEBUG
	elif ((@QUIET_LOGIN@)); then
		# At the first command of a login file, this runs that file with another stdout, and returns from it.
		builtin trap 'if [[ $ZSH_EVAL_CONTEXT != *file* ]]; then
			builtin trap - DEBUG; __agentsh_after_files
		elif [[ ${ZSH_EVAL_CONTEXT//filecode/file} == file:trap && ( ${(%):-%x} == */.zprofile || ${(%):-%x} == */.zlogin ) ]]; then
			builtin source "${(%):-%x}" @ELSEWHERE@; builtin setopt err_exit; builtin return 0
		fi' DEBUG
	elif __agentsh_promptless; then
		builtin trap '[[ $ZSH_EVAL_CONTEXT == *file* ]] || { builtin trap - DEBUG; __agentsh_after_files; }' DEBUG
	fi
}

# Runs from the closing block of a startup file. A first prompt that is still to come will apply everything.
function __agentsh_close {
	__agentsh_remove alias
	if __agentsh_promptless || [[ -n ${__agentsh_code-} ]]; then __agentsh_apply; else __agentsh_options; fi
	[[ ! -o interactive || -z ${HISTFILE-} ]] || __agentsh_own_history
	__agentsh_prompt close
}

function __agentsh_after_files {
	__agentsh_promptless || return 0
	__agentsh_finish
	if ((@TAKES_SNAPSHOT@)); then __agentsh_ready_for_snapshot; else __agentsh_await_snapshot; fi
}

# Runs when the startup files are done.
function __agentsh_finish {
	__agentsh_unshield
	__agentsh_close
	__agentsh_settle
	__agentsh_hush_cd
	! __agentsh_has __agentsh_arrive || __agentsh_arrive
}

# With -k or -q, read goes to the terminal whatever stdin is. It gets a no, since
# some plugins take an empty answer for a yes. With a timeout it does not wait.
function __agentsh_as_read {
	case ${(j::)${(M)@:#-*}} in
	(*[tu]*) builtin read "$@" ;;
	(*[kq]*) __agentsh_say_no "$@" ;;
	(*)
		if [[ -t 0 || /dev/fd/0 -ef /dev/null ]] && __agentsh_offers_no "$@"; then
			__agentsh_say_no "$@"
		elif [[ -t 0 ]]; then
			builtin read "$@" </dev/null
		else
			builtin read "$@" || __agentsh_unanswered
		fi
		;;
	esac
}

function __agentsh_say_no {
	builtin print -ru2 -- 'agentsh: answered no to a question of the shell'
	builtin read -u 0 "$@" <<<n
}

function __agentsh_as_zstyle {
	if [[ ${1-} == :omz:update && ${2-} == mode ]]; then builtin set -- "$1" mode disabled; fi
	builtin zstyle "$@"
}

# Plugins such as oh-my-zsh's dotenv ask from a hook of cd.
function __agentsh_hush_cd {
	builtin emulate -L zsh
	((@SHIELDS@ && $#chpwd_functions > 1)) || return 0
	chpwd_functions=(__agentsh_hush ${chpwd_functions:#__agentsh_(|un)hush} __agentsh_unhush)
}

builtin emulate zsh +o xtrace -c 'function __agentsh_hush { __agentsh_stand_in read; }'
builtin emulate zsh +o xtrace -c 'function __agentsh_unhush { __agentsh_remove read; }'

# What an agent types goes to a file of its own.
function __agentsh_own_history {
	[[ -n @HISTORY@ && ${HISTFILE-} != @HISTORY@ ]] || return 0
	builtin typeset -g __agentsh_history="${HISTFILE-}" HISTFILE=@HISTORY@
}

function __agentsh_undo_startup {
	builtin emulate -L zsh
	__agentsh_prompt undo
	__agentsh_remove alias read exit logout exec zstyle
	builtin typeset -ga precmd_functions preexec_functions chpwd_functions
	chpwd_functions=(${chpwd_functions:#__agentsh_*})
	precmd_functions=(${precmd_functions:#__agentsh_*})
	preexec_functions=(${preexec_functions:#__agentsh_*})
	# This starts a new list, so that the agent's lines stay out of the person's file.
	[[ -z $__agentsh_history || -n @SKIP_RC@ ]] || builtin fc -p $__agentsh_history $HISTSIZE $SAVEHIST
	builtin unset -v __agentsh_armed __agentsh_history
}

function __agentsh_hook {
	builtin emulate -L zsh
	builtin typeset -ga precmd_functions preexec_functions
	precmd_functions=(__agentsh_precmd ${precmd_functions:#__agentsh_precmd})
	preexec_functions=(${preexec_functions:#__agentsh_before_command} __agentsh_before_command)
}

function __agentsh_precmd {
	{
		builtin typeset -g __agentsh_code="$?"
		[[ ${__agentsh_state-} == "agent $$" ]] || return 0
		if [[ -n ${__agentsh_armed-} ]]; then
			builtin typeset -g __agentsh_armed=
			# zsh has decided on history expansion for this line already, but not on its character.
			if ((@NO_BANG@)) && [[ -o bang_hist ]]; then __agentsh_reset histchars $'\001^#'; fi
			__agentsh_finish
			__agentsh_hook
			__agentsh_prompt mute
		fi
		__agentsh_remove read
		__agentsh_after_line
		__agentsh_prompt first
	} 2>/dev/null
}

# Runs after every hook of the prompt, which may have changed PATH as direnv's does.
function __agentsh_before_command {
	{
		__agentsh_before_line "${3-}"
	} 2>/dev/null
}

function __agentsh_late {
	[[ ${__agentsh_state-} == "agent $$" ]] || return 0
	if [[ -n ${__agentsh_armed-} ]]; then
		__agentsh_hook
		__agentsh_precmd
	fi
	__agentsh_prompt show
}
