# The start of the hook for zsh, which is read from the plugin or from a block
# that `agentsh setup` wrote. It loads no module: each costs more than all of this.

# The short way for a person: whatever may matter empties __agentsh_name, and so
# takes the long one below. Small commands keep zsh from mapping more heap.
\builtin typeset -g __agentsh_name=
[[ -o unset && $__agentsh_state != agent* && -z @HAS_MORE@$AGENT_DETECT_FUNCS$AGENT_TD_AUTO_UPDATE_ON_START && -x @BINARY@ &&
	( -z $BASH_ENV || $BASH_ENV == @BASH_ENV@ ) ]] && __agentsh_name=none
[[ -z $__agentsh_name || @NO_HINT@ ]] || __agentsh_name=
[[ -z $__agentsh_name || ( -o interactive && -n $TTY ) || ! -r /proc/$PPID/comm ]] || {
	__agentsh_name="$(</proc/$PPID/comm)"
	[[ /${"$(</proc/$PPID/cmdline)"%%$'\0'*} == *"/$__agentsh_name" && @NO_SUSPECT@ ]] || __agentsh_name=
}
if [[ -n $__agentsh_name && ( -o interactive || $1 == agentsh-plugin ) ]]; then
	__agentsh_name=${TMPDIR:-/tmp}/.vscode_
	[[ ! ( @CHANGED@ || -e ${__agentsh_name}agent_$$ || -e ${__agentsh_name}agent_$PPID ||
		-e ${__agentsh_name}copilot_agent_$$ || -e ${__agentsh_name}copilot_agent_$PPID ) ]] || __agentsh_name=
fi
if [[ -n $__agentsh_name && ( -o interactive || -n $ZSH_EXECUTION_STRING || $1 == agentsh-plugin ) ]]; then
	\builtin export AGENT_DETECTED=false @BASH_ENV_ENTRY@
	\builtin unset __agentsh_name
	[[ -o interactive || $1 == agentsh-plugin ]] || \builtin return 0
	\builtin typeset -g __agentsh_state="person $$"
	@AUTOUPDATE_FUNCTION@
	\builtin return 0
fi

@AGAIN@

{
	\builtin typeset -g __agentsh_next=markers __agentsh_name __agentsh_word __agentsh_state __agentsh_sourced __agentsh_checked
	if [[ ! -x @BINARY@ || ( ! -o interactive && -z ${ZSH_EXECUTION_STRING+set} && ${1-} != agentsh-plugin ) ]]; then
		__agentsh_next=nothing
	elif [[ ${1-} == agentsh-end ]]; then
		[[ ${__agentsh_state-} == "person $$" ]] && __agentsh_next=person || __agentsh_next=nothing
	elif [[ ( ! -o interactive || -z ${TTY-} ) && -r /proc/$PPID/comm ]]; then
		__agentsh_name="$(</proc/$PPID/comm)" __agentsh_word="$(</proc/$PPID/cmdline)"
		__agentsh_word=${${__agentsh_word%%$'\0'*}#-}
		for __agentsh_word in "$__agentsh_name" "${__agentsh_word##*/}"; do
			case $__agentsh_word in
			@INTERPRETERS@) [[ $__agentsh_next == ask && $__agentsh_name != @RENAMED_THREAD@ ]] || __agentsh_next=script ;;
			@PREFIXES@ | @RENAMED_THREAD@) __agentsh_next=ask ;;
			*) [[ @NAMES@ != *"/$__agentsh_word/"* ]] || __agentsh_next=ask ;;
			esac
		done
	fi
} 2>/dev/null
