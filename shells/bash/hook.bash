# The opening of bash's hook, which is read as BASH_ENV or from a block that
# `agentsh setup` wrote. bourne/hook.sh follows.

# A script leaves at once, unless it is doubtful: bash reads it from a pipe, which may
# be a harness's, or it has a marker and yet a person's verdict. It starts with the
# status of the last command before the return, hence the if.
{
	if [[ $- == *[ci]* ]]; then
		__agentsh_kind='command'
		[[ $- != *i* || ! -t 0 ]] || __agentsh_kind='terminal'
	elif [[ ${AGENT_DETECTED-} != true && ( ${0##*/} == bash || -n @MARKER_VARIABLES@ ) ]]; then
		__agentsh_kind='doubtful'
	elif [[ -z ${AGENTSH_BASH_ENV-} ]]; then
		\builtin return 0
	else
		__agentsh_kind='script'
	fi
} 2>/dev/null

# The BASH_ENV that the hook displaced, expanded as bash would have.
if { [[ -n ${AGENTSH_BASH_ENV-} && -z ${BASH_SOURCE[1]-} ]]; } 2>/dev/null; then
	{
		\builtin eval "__agentsh_word=\"${AGENTSH_BASH_ENV//\"/\\\"}\""
		[[ $__agentsh_word != \~/* ]] || __agentsh_word=$HOME${__agentsh_word#?}
		[[ $__agentsh_word == */* ]] || __agentsh_word=./$__agentsh_word
	} 2>/dev/null
	if { [[ -e $__agentsh_word ]]; } 2>/dev/null; then \builtin . "$__agentsh_word"; fi
fi
