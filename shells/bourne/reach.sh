# Makes the hook bash's BASH_ENV. The hook goes on to source an earlier one.
case ${BASH_ENV-} in
'' | */agentsh/hook.bash) ;;
*) \builtin export AGENTSH_BASH_ENV="$BASH_ENV" ;;
esac
\builtin export BASH_ENV=@BASH_ENV@
