# The hook, after the shell's own filter. A shell parses a file one command at a
# time, so what stands below a return costs nothing. bash starts a script with
# the status of the last command before the return, hence the ifs.
{
	if [[ $__agentsh_next == script ]]; then
		# The parent is an interpreter. Its script is the first argument that is neither an
		# option nor an option's value. No builtin follows a link, so the binary must.
		__agentsh_next=markers __agentsh_word=-
		while IFS= \builtin read -r -d '' __agentsh_name; do
			case /${__agentsh_name}/ in @SCRIPTS@) __agentsh_next=ask ;; esac
			case ${__agentsh_name##*/} in @PREFIXES@) __agentsh_next=ask ;; esac
			if [[ @NAMES@ == *"/${__agentsh_name##*/}/"* || -L $__agentsh_name || -L /proc/$PPID/cwd/$__agentsh_name ]]; then
				[[ $__agentsh_word == - ]] || __agentsh_next=ask
			fi
			[[ $__agentsh_name == -* || $__agentsh_name == run || $__agentsh_word == -* ]] || \builtin break
			[[ $__agentsh_word == - ]] && __agentsh_word=program || __agentsh_word=$__agentsh_name
		done <"/proc/$PPID/cmdline" || \builtin true
	fi
	if [[ $__agentsh_next == markers ]]; then
		if [[ $- != *i* && ${AGENTSH_SHELL_PID:-$$} != "$$" ]] && \builtin kill -0 "$AGENTSH_SHELL_PID"; then
			# Nested in an agent's shell, as a make recipe is.
			__agentsh_next=nothing
		elif [[ @MARKERS@ ]]; then
			__agentsh_next=ask
		else
			__agentsh_next=person
		fi
	fi
	if [[ $__agentsh_next == person && $- != *i* && ${1-} != agentsh-plugin ]]; then
		__agentsh_next=nothing
		\builtin export AGENT_DETECTED=false
		\builtin unset -v AGENTSH_AGENT
		@SET_BASH_ENV@
	fi
	if [[ $__agentsh_next == nothing ]]; then
		\builtin unset -v __agentsh_next __agentsh_name __agentsh_word
		\builtin return 0
	fi
} 2>/dev/null

# A newer source is only a hint to ask; the binary goes by the stamp.
if [[ $__agentsh_next == person && ( @CHANGED@ ) ]]; then
	__agentsh_next=ask
fi
\builtin unset -v __agentsh_name __agentsh_word
if [[ $__agentsh_next == ask ]]; then
	\builtin unset -v __agentsh_next
	\builtin eval "$(@BINARY@ init @SHELL@ --hook=@HOOK@ --config-dir=@CONFIG_DIR@ --pid="$$" --flags="$-" --at="${1-}")"
	\builtin return 0
fi
\builtin unset -v __agentsh_next
__agentsh_state="person $$"
\builtin export AGENT_DETECTED=false
\builtin unset -v AGENTSH_AGENT
@SET_BASH_ENV@
