# An agent's shell: what bash and zsh share. Aliases are off while these
# functions are read. Agents replay them from a snapshot without any plain
# variable, so every value that they need is written into them.

# Calls a function of the prompt, which a shell without one never loads.
function __agentsh_prompt {
	[[ -z @PLAIN_PROMPT@ ]] || "__agentsh_prompt_$1"
}

# Exports each NAME=VALUE, and the earlier value for a person's shell to take back.
function __agentsh_export {
	local __agentsh_entry __agentsh_key __agentsh_had __agentsh_old
	for __agentsh_entry; do
		__agentsh_key=${__agentsh_entry%%=*}
		# In zsh, only eval survives an assignment to a read-only variable.
		builtin eval "__agentsh_had=\${$__agentsh_key+yes} __agentsh_old=\${$__agentsh_key-}; builtin export \"\$__agentsh_entry\"" || continue
		[[ -z $__agentsh_had || $__agentsh_old != "${__agentsh_entry#*=}" ]] || continue
		[[ -z $__agentsh_had ]] || builtin export "AGENTSH_WAS_$__agentsh_key=$__agentsh_old"
		[[ " $AGENTSH_CHANGED " == *" $__agentsh_key "* ]] || AGENTSH_CHANGED+=" $__agentsh_key"
	done 2>/dev/null
}

function __agentsh_environment {
	builtin export AGENT_DETECTED=true AGENTSH_AGENT=@AGENT@ AGENTSH_SHELL_PID="$$" AGENTSH_CHANGED="${AGENTSH_CHANGED-}"
	__agentsh_export @ENV@
	if [[ -n @REACH@ ]]; then
		@SET_BASH_ENV@
	fi
	if [[ -n @SHIMS_ON_PATH@ && $PATH != @SHIMS@:* ]]; then
		builtin export AGENTSH_SHIMS=@SHIMS@ PATH=@SHIMS@:"$PATH"
	fi
}

# Everything that an rc file may have undone. It can run any number of times.
function __agentsh_apply {
	__agentsh_environment
	__agentsh_options
	__agentsh_drop_aliases
	__agentsh_drop_functions
	local __agentsh_program
	builtin set -- agentsh @DENIED_PROGRAMS@
	for __agentsh_program in @WRAP@; do
		case $__agentsh_program in less | more) [[ -t 0 || -t 1 ]] || continue ;; esac
		if __agentsh_installed "$__agentsh_program"; then builtin set -- "$@" "$__agentsh_program"; fi
	done
	__agentsh_wrap "$@"
	return 0
}

# Stands in for `alias` while an rc file runs in a shell that shows no prompt:
# nothing else would see an alias that is defined after agentsh's line.
# shellcheck disable=SC2317 # the rc file calls it
function __agentsh_watch_aliases {
	! __agentsh_has alias || return 0
	__agentsh_watching=yes
	function alias {
		builtin alias "$@" || return
		local __agentsh_word
		for __agentsh_word; do
			if [[ $__agentsh_word == -g || $__agentsh_word == -=* || @DROP_LINE@ == *" ${__agentsh_word%%=*} "* ]]; then __agentsh_drop_aliases; fi
		done
	}
}

function __agentsh_unwatch_aliases {
	[[ -z ${__agentsh_watching-} ]] || builtin unset -f alias
	builtin unset -v __agentsh_watching
}

function __agentsh_undo {
	__agentsh_prompt undo
	__agentsh_unwatch_aliases
	__agentsh_unwrap agentsh which @WRAP@ @DENIED_PROGRAMS@
	__agentsh_restore
	builtin unset -v __agentsh_saved __agentsh_state __agentsh_armed __agentsh_skip_rc
	return 0
}

function __agentsh_off {
	__agentsh_undo
	builtin export AGENTSH_MODE=human AGENT_DETECTED=false
	builtin eval "$(@BINARY@ init @SHELL@)"
}
