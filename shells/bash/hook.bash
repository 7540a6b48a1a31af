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

# A script leaves at once, unless it is doubtful: bash reads it from a pipe, which may
# be a harness's, it has a marker and yet a person's verdict, or login files have run. It starts with the
# status of the last command before the return, hence the if.
{
	# A shell that only runs `agentsh event` would else start the binary twice.
	if [[ ${BASH_EXECUTION_STRING-} == @EVENT@ ]]; then \builtin return 0; fi
	if [[ ( $- == *c* || ${AGENT_DETECTED-} != true ) && -n @MARKER_VARIABLES@ ]]; then __agentsh_next=ask; fi
	if [[ $- == *[ci]* ]]; then
		__agentsh_kind='command'
		[[ $- != *i* || ! -t 0 ]] || __agentsh_kind='terminal'
	elif [[ ${AGENT_DETECTED-} != true && ( ${0##*/} == bash || -n ${__agentsh_next-} ) ]]; then
		__agentsh_kind='doubtful'
	elif [[ -n ${AGENTSH_SHIMS-} && ( :${BASHOPTS-}: == *:login_shell:* || ${1-} == agentsh-end ) ]]; then
		__agentsh_kind='doubtful'
	elif [[ -z ${AGENTSH_BASH_ENV-} ]]; then
		\builtin return 0
	else
		__agentsh_kind='script'
	fi
} 2>/dev/null

# Each kilobyte that bash reads costs a twentieth of its start. So the two commonest shells, a plain `bash -c`
# that is surely an agent's or surely a person's, leave here, half a millisecond sooner. Any doubt goes on below.
# The : is there for $? and $_, which the command would else have from the script.
if {
	[[ $- == *c* && $- != *[ix]* && ${1-} != agentsh-* && $BASH_EXECUTION_STRING != *BASH_COMMAND* && -z ${AGENTSH_BASH_ENV-}${AGENTSH_SHELL_PID-}${__agentsh_state-} && -x @BINARY@ ]] &&
		__agentsh_kind=plain && [[ -n ${__agentsh_next-} ]]
} 2>/dev/null; then
	\builtin unset -v __agentsh_kind __agentsh_next
	@ASK@
	\builtin : "$BASH"
	\builtin return 0
fi

{
	if [[ $__agentsh_kind == plain && ${BASH_ENV-} == */agentsh/hook.bash && ! @SIGNS@ ]] &&
		IFS= \builtin read -r __agentsh_name <"/proc/$PPID/comm" && IFS= \builtin read -r -d '' __agentsh_word <"/proc/$PPID/cmdline"; then
		case $__agentsh_name in
		@INTERPRETERS@ | @PREFIXES@ | *[[:upper:]]* | sh | dash) ;;
		*)
			if [[ /${__agentsh_word#-} == *"/$__agentsh_name" && @NAMES@ != *"/$__agentsh_name/"* ]]; then
				\builtin export AGENT_DETECTED=false
				\builtin unset -v AGENTSH_AGENT __agentsh_kind __agentsh_name __agentsh_word
				\builtin : "${BASH-}"
				\builtin return 0
			fi
			;;
		esac
	fi
} 2>/dev/null

# After any startup file, an EXIT trap of `bash -c` finds that file's last command in BASH_COMMAND.
if { [[ ${BASH_EXECUTION_STRING-} == *BASH_COMMAND* && ${BASH_LINENO[0]} == 0 && -z ${BASH_SOURCE[1]-} && -x @BINARY@ ]]; } 2>/dev/null; then
	\builtin eval "$(@BINARY@ init bash --again=restart --pid="$$")"
fi

# The BASH_ENV that the hook displaced, expanded as bash would have. A block has not displaced it.
if { [[ -n ${AGENTSH_BASH_ENV-} && ${1-} != agentsh-* ]]; } 2>/dev/null; then
	{
		\builtin eval "__agentsh_word=\"${AGENTSH_BASH_ENV//\"/\\\"}\""
		[[ $__agentsh_word != \~/* ]] || __agentsh_word=$HOME${__agentsh_word#?}
		[[ $__agentsh_word == */* ]] || __agentsh_word=./$__agentsh_word
	} 2>/dev/null
	if { [[ -e $__agentsh_word ]]; } 2>/dev/null; then \builtin . "$__agentsh_word"; fi
fi
