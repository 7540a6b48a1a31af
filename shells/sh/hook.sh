# The hook of an interactive POSIX sh, which reads the file that ENV names. Such
# shells are rare, so it leaves every decision to the binary.

# The file that the hook displaced. ksh and mksh have one of their own without ENV.
if [ -n "${AGENTSH_ENV-}" ]; then
	eval "__agentsh_file=\"$AGENTSH_ENV\""
else
	case ${KSH_VERSION-} in
	'') __agentsh_file= ;;
	*MIRBSD*) __agentsh_file=${HOME-}/.mkshrc ;;
	*) __agentsh_file=${HOME-}/.kshrc ;;
	esac
fi
if [ -f "$__agentsh_file" ]; then . "$__agentsh_file"; fi
unset __agentsh_file

case $- in *i*)
	if [ -x @BINARY@ ]; then
		eval "$(@BINARY@ init sh --hook=@HOOK@ --config-dir=@CONFIG_DIR@ --pid="$$" --flags="$-")"
	fi
	;;
esac
