if [[ $- == *i* && -z ${__agentsh_warned-} ]]; then
	\builtin printf '%s\n' @MESSAGE@ >&2
	\builtin : $((__agentsh_warned = 1))
fi
