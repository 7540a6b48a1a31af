# An agent's zsh. __agentsh_saved collects the commands that undo it.
#
# `emulate -L` shields a function from the user's options, and takes back every
# option that it or its callees set. The functions without it are those above a
# setopt, and are written to work under any option.

function __agentsh_start {
	builtin typeset -g __agentsh_state="agent $$" __agentsh_armed=yes __agentsh_skip_rc=@SKIP_RC@ __agentsh_saved __agentsh_watching
	# oh-my-zsh's question about an update would eat the first key.
	builtin zstyle ':omz:update' mode disabled
	if [[ ! -o interactive || -n ${ZSH_EXECUTION_STRING+set} ]]; then __agentsh_watch_aliases; fi
	# At the top of a second startup file there is nothing new to undo.
	[[ ${1-} == agentsh-top ]] || __agentsh_apply || builtin true
	[[ -o interactive ]] || return 0
	__agentsh_hook
	__agentsh_prompt start
	__agentsh_prompt close
	# The rc file may yet overwrite the hook arrays.
	builtin sched +0 __agentsh_late
}

# Runs from the closing block of a startup file. A first prompt that is still to come will apply everything.
function __agentsh_close {
	__agentsh_unwatch_aliases
	if [[ ! -o interactive || -n ${ZSH_EXECUTION_STRING+set}${__agentsh_code-} ]]; then __agentsh_apply || builtin true; fi
	__agentsh_prompt close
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
		__agentsh_apply || builtin true
		__agentsh_prompt close
		__agentsh_prompt mute
	fi
	__agentsh_prompt first
}

function __agentsh_late {
	[[ ${__agentsh_state-} == "agent $$" ]] || return 0
	if [[ -n ${__agentsh_armed-} ]]; then
		__agentsh_hook
		__agentsh_precmd
	fi
	__agentsh_prompt show
}

function __agentsh_setopt {
	local option
	for option; do
		[[ ! -o $option ]] || continue
		builtin setopt "$option"
		builtin typeset -g __agentsh_saved="${__agentsh_saved-}builtin unsetopt $option"$'\n'
	done
}

function __agentsh_options {
	__agentsh_setopt @OPTIONS@
}

function __agentsh_save {
	builtin typeset -g __agentsh_saved="${__agentsh_saved-}$1"$'\n'
}

function __agentsh_drop_aliases {
	builtin emulate -L zsh
	local name
	local -a names=(@DROP@) keep=(@KEEP@)
	for name in ${${(k)aliases}:*names}; do
		__agentsh_save "builtin alias -- ${(qq)name}=${(qq)aliases[$name]}"
		builtin unalias -- $name
	done
	for name in ${${(k)galiases}:|keep}; do
		__agentsh_save "builtin alias -g -- ${(qq)name}=${(qq)galiases[$name]}"
		builtin unalias -- $name
	done
}

function __agentsh_drop_functions {
	builtin emulate -L zsh
	local name
	local -a names=(@DROP@)
	for name in ${${(k)functions}:*names}; do
		[[ $functions[$name] != *__agentsh_run* ]] || continue
		__agentsh_save "function ${(qq)name} {"$'\n'$functions[$name]$'\n}'
		builtin unfunction -- $name
	done
	__agentsh_wrap which
	# Claude Code removes that function before each command; the program then serves.
	if (( $+builtins[which] )) && __agentsh_installed which; then
		builtin disable which
		__agentsh_save 'builtin enable which'
	fi
}

function __agentsh_has {
	[[ ${+functions[$1]} == 1 ]]
}

function __agentsh_installed {
	builtin whence -p -- "$1" >/dev/null
}

function __agentsh_wrap {
	builtin emulate -L zsh +o aliases
	local name
	for name; do
		[[ $functions[$name] != *__agentsh_run* ]] || continue
		[[ -z $functions[$name] ]] || functions[__agentsh_own_$name]=$functions[$name]
		functions[$name]="__agentsh_run ${(qq)name} \"\$@\""
	done
}

function __agentsh_unwrap {
	builtin emulate -L zsh +o aliases
	local name
	for name; do
		[[ $functions[$name] == *__agentsh_run* ]] || continue
		builtin unfunction -- $name
		[[ -n $functions[__agentsh_own_$name] ]] || continue
		functions[$name]=$functions[__agentsh_own_$name]
		builtin unfunction -- __agentsh_own_$name
	done
}

# Aliases are off meanwhile: the saved functions have had theirs expanded already.
function __agentsh_restore {
	local aliased=no_aliases
	[[ ! -o aliases ]] || aliased=aliases
	builtin unsetopt aliases
	builtin eval "${__agentsh_saved-}"
	builtin setopt "$aliased"
	__agentsh_unhook
}

function __agentsh_unhook {
	builtin emulate -L zsh
	builtin typeset -ga precmd_functions preexec_functions
	precmd_functions=(${precmd_functions:#__agentsh_*})
	preexec_functions=(${preexec_functions:#__agentsh_*})
}

# zsh's own `which` would print a wrapper's text, which breaks $(which git).
function __agentsh_which {
	builtin emulate -L zsh
	local name
	for name; do
		if [[ $functions[$name] == *__agentsh_run* ]]; then
			builtin whence -cp "$@"
			return
		fi
	done
	builtin whence -c "$@"
}

# `git fetch & kill $!` signals the subshell that runs the function, not git. So a
# subshell with no jobs of its own passes the signal on.
function __agentsh_exec {
	builtin emulate -L zsh +o bg_nice
	if (( ZSH_SUBSHELL == 0 )) || [[ $zsh_eval_context == *cmdsubst* || ! -e /dev/fd/0 ]] || builtin kill -0 %% 2>/dev/null; then
		builtin command "$@"
		return
	fi
	local __agentsh_signal __agentsh_stdin __agentsh_code
	builtin trap __agentsh_signal=TERM TERM
	builtin trap __agentsh_signal=HUP HUP
	# A background job's stdin is /dev/null before its redirections are made.
	exec {__agentsh_stdin}<&0
	(builtin trap - INT QUIT && exec command "$@" <&$__agentsh_stdin {__agentsh_stdin}<&-) &
	exec {__agentsh_stdin}<&-
	[[ -n $__agentsh_signal ]] || builtin wait $!
	__agentsh_code=$?
	[[ -n $__agentsh_signal ]] || return $__agentsh_code
	builtin kill -s $__agentsh_signal $! 2>/dev/null
	builtin wait $!
	builtin exit
}
