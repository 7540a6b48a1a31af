# The opening of bash's hook, which is read as BASH_ENV or from a block that
# `agentsh setup` wrote. bourne/hook.sh follows.

# A script of another shell may source $BASH_ENV, and gets the user's own file.
{
	case ${BASH_VERSION-} in '')
		[ ! -f "${AGENTSH_BASH_ENV-}" ] || . "$AGENTSH_BASH_ENV"
		return 0
		;;
	esac
} 2>/dev/null

# After any startup file, an EXIT trap of `bash -c` finds that file's last command in BASH_COMMAND.
if { [[ ${BASH_EXECUTION_STRING-} == *BASH_COMMAND* && ${BASH_LINENO[0]} == 0 && -z ${BASH_SOURCE[1]-} && -x @BINARY@ ]]; } 2>/dev/null; then
	\builtin eval "$(@BINARY@ init bash --again=restart --pid="$$")"
fi

# A script leaves at once, unless it is doubtful: bash reads it from a pipe, which may
# be a harness's, it has a marker and yet a person's verdict, or login files have run. It starts with the
# status of the last command before the return, hence the if.
{
	if [[ $- == *[ci]* ]]; then
		__agentsh_kind='command'
		[[ $- != *i* || ! -t 0 ]] || __agentsh_kind='terminal'
	elif [[ ${AGENT_DETECTED-} != true && ( ${0##*/} == bash || -n @MARKER_VARIABLES@ ) ]]; then
		__agentsh_kind='doubtful'
	elif [[ -n ${AGENTSH_SHIMS-} && ( :${BASHOPTS-}: == *:login_shell:* || ${1-} == agentsh-end ) ]]; then
		__agentsh_kind='doubtful'
	elif [[ -z ${AGENTSH_BASH_ENV-} ]]; then
		\builtin return 0
	else
		__agentsh_kind='script'
	fi
} 2>/dev/null

# The BASH_ENV that the hook displaced, expanded as bash would have. A block has not displaced it.
if { [[ -n ${AGENTSH_BASH_ENV-} && ${1-} != agentsh-* ]]; } 2>/dev/null; then
	{
		\builtin eval "__agentsh_word=\"${AGENTSH_BASH_ENV//\"/\\\"}\""
		[[ $__agentsh_word != \~/* ]] || __agentsh_word=$HOME${__agentsh_word#?}
		[[ $__agentsh_word == */* ]] || __agentsh_word=./$__agentsh_word
	} 2>/dev/null
	if { [[ -e $__agentsh_word ]]; } 2>/dev/null; then \builtin . "$__agentsh_word"; fi
fi
