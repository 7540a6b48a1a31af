# The start of the hook for bash, which is read as BASH_ENV or from a block that
# `agentsh setup` wrote. Each redirection keeps the lines out of `bash -x`.
{ if [[ $- != *[ci]* && -z ${AGENTSH_BASH_ENV-} ]]; then \builtin return 0; fi; } 2>/dev/null

# The short way for a person's `bash -c`. Anything that may matter takes the long one below.
{
	if [[ $- != *[iu]* && $BASH_ENV == @BASH_ENV@ && -z $AGENTSH_BASH_ENV$__agentsh_state && @NO_HINT@ && -x @BINARY@ ]] && {
		[[ ! -e /proc/$PPID ]] || {
			IFS= \builtin read -r __agentsh_name <"/proc/$PPID/comm" &&
			IFS= \builtin read -r -d '' __agentsh_word <"/proc/$PPID/cmdline" &&
			[[ /$__agentsh_word == *"/$__agentsh_name" && @NO_SUSPECT@ ]]
		}
	}; then
		\builtin export AGENT_DETECTED=false
		\builtin unset -v __agentsh_name __agentsh_word
		\builtin return 0
	fi
} 2>/dev/null

if { [[ -n ${AGENTSH_BASH_ENV-} && -z ${BASH_SOURCE[1]-} ]]; } 2>/dev/null; then
	# The BASH_ENV that the hook displaced, expanded as bash would have.
	{
		\builtin eval "__agentsh_word=\"${AGENTSH_BASH_ENV//\"/\\\"}\""
		[[ $__agentsh_word != \~/* ]] || __agentsh_word=$HOME${__agentsh_word#?}
		[[ $__agentsh_word == */* ]] || __agentsh_word=./$__agentsh_word
	} 2>/dev/null
	if { [[ -e $__agentsh_word ]]; } 2>/dev/null; then \builtin . "$__agentsh_word"; fi
fi

@AGAIN@

{
	__agentsh_next=markers
	if [[ $- != *[ci]* || ! -x @BINARY@ ]]; then
		__agentsh_next=nothing
	elif [[ ${1-} == agentsh-end ]]; then
		[[ ${__agentsh_state-} == "person $$" ]] && __agentsh_next=person || __agentsh_next=nothing
	elif [[ $- != *i* || ! -t 0 ]] && IFS= \builtin read -r __agentsh_name <"/proc/$PPID/comm"; then
		IFS= \builtin read -r -d '' __agentsh_word <"/proc/$PPID/cmdline" || \builtin true
		__agentsh_word=${__agentsh_word#-}
		for __agentsh_word in "$__agentsh_name" "${__agentsh_word##*/}"; do
			case $__agentsh_word in
			@INTERPRETERS@) [[ $__agentsh_next == ask && $__agentsh_name != @RENAMED_THREAD@ ]] || __agentsh_next=script ;;
			@PREFIXES@ | @RENAMED_THREAD@) __agentsh_next=ask ;;
			*) [[ @NAMES@ != *"/$__agentsh_word/"* ]] || __agentsh_next=ask ;;
			esac
		done
	fi
} 2>/dev/null
