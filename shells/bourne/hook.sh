# The hook of bash and zsh, after the shell's own opening. It is a filter made of
# builtins: it asks the binary if an agent may be there, and else sets up a person.
#
# A shell parses a file one command at a time, so what stands below a return costs
# nothing. The redirections keep these lines out of `set -x`. Where stderr is needed, tracing pauses.

# A later block in a shell that is already an agent's.
if { [[ ${__agentsh_state-} == "agent $$" ]]; } 2>/dev/null; then
	@PAUSE_TRACE@
	\builtin unset -v __agentsh_kind __agentsh_next __agentsh_name __agentsh_word
	if [[ -n ${__agentsh_rereading-} ]]; then
		# The same block, of a file that its script runs with another stdout.
		\builtin unset -v __agentsh_rereading
	elif [[ ${1-} == agentsh-end ]]; then __agentsh_close; else __agentsh_start "${1-}"; fi
	@LEAVE@
fi

{
	# The next step is one of: markers, unsure, script, ask, person and nothing.
	__agentsh_next=markers
	if [[ ${__agentsh_kind-script} == script || ! -x @BINARY@ ]]; then
		__agentsh_next=nothing
	elif [[ ${1-} == agentsh-end ]]; then
		[[ ${__agentsh_state-} == "person $$" ]] && __agentsh_next=person || __agentsh_next=nothing
		# In a shell that is nested in an agent's, the file may have put other folders before the shims.
		[[ $__agentsh_next == person || ${PATH-} == "${AGENTSH_SHIMS:-}${AGENTSH_SHIMS:+:}"* ]] || PATH=$AGENTSH_SHIMS:${PATH-}
	elif [[ $__agentsh_kind != terminal && ! -e /proc/self ]]; then
		# Only the binary can see the parent here, as on macOS, unless that is a person's shell.
		[[ $PPID == "${AGENTSH_PERSON_PID-}" ]] || __agentsh_next=unsure
	elif [[ $__agentsh_kind != terminal ]] && IFS= \builtin read -r __agentsh_name <"/proc/$PPID/comm"; then
		# The parent has two names: the kernel's, and its first argument.
		IFS= \builtin read -r -d '' __agentsh_word <"/proc/$PPID/cmdline" || \builtin true
		__agentsh_word=${__agentsh_word#-}
		for __agentsh_word in "$__agentsh_name" "${__agentsh_word##*/}"; do
			case $__agentsh_word in
			@INTERPRETERS@) [[ $__agentsh_next == ask && $__agentsh_name != @RENAMED_THREAD@ ]] || __agentsh_next=script ;;
			# The names are in lower case, and a sh may be a harness's relay.
			@PREFIXES@ | *[[:upper:]]*) __agentsh_next=ask ;;
			sh | dash) __agentsh_next=unsure ;;
			*) [[ @NAMES@ != *"/$__agentsh_word/"* ]] || __agentsh_next=ask ;;
			esac
		done
	fi
	if [[ $__agentsh_next == script ]]; then
		# The parent is an interpreter. Its script is the first argument that is neither an
		# option nor an option's value. No builtin follows a link, so the binary must.
		__agentsh_next=markers __agentsh_word=-
		while IFS= \builtin read -r -d '' __agentsh_name; do
			case /${__agentsh_name}/ in @SCRIPTS@) __agentsh_next=ask ;; esac
			case ${__agentsh_name##*/} in @PREFIXES@) __agentsh_next=ask ;; esac
			if [[ @NAMES@ == *"/${__agentsh_name##*/}/"* || ${__agentsh_name##*/} == *[[:upper:]]* || -L $__agentsh_name || -L /proc/$PPID/cwd/$__agentsh_name ]]; then
				[[ $__agentsh_word == - ]] || __agentsh_next=ask
			fi
			[[ $__agentsh_name == -* || $__agentsh_name == run || $__agentsh_word == -* ]] || \builtin break
			[[ $__agentsh_word == - ]] && __agentsh_word=program || __agentsh_word=$__agentsh_name
		done <"/proc/$PPID/cmdline" || \builtin true
	fi
	if [[ $__agentsh_next == markers || $__agentsh_next == unsure ]]; then
		if [[ $- != *i* && ${AGENTSH_SHELL_PID:-$$} != "$$" ]] && \builtin kill -0 "$AGENTSH_SHELL_PID"; then
			# Nested in an agent's shell, as a make recipe is. Login files may take the shims away.
			@IS_LOGIN@ && __agentsh_next=ask || __agentsh_next=nothing
		elif [[ $__agentsh_next == unsure || @MARKERS@ ]]; then
			__agentsh_next=ask
		elif [[ $__agentsh_kind == doubtful ]]; then
			__agentsh_next=nothing
		else
			__agentsh_next=person
		fi
	fi
	if [[ $__agentsh_next == person && @HAS_OWN_FILE@ ]]; then
		__agentsh_next=ask
	elif [[ $__agentsh_next == person ]]; then
		\builtin export AGENT_DETECTED=false
		\builtin unset -v AGENTSH_AGENT
		@REACH@
		[[ $- == *i* || ${1-} == agentsh-plugin ]] || __agentsh_next=nothing
	fi
	\builtin unset -v __agentsh_kind __agentsh_name __agentsh_word
	if [[ $__agentsh_next == nothing ]]; then
		\builtin unset -v __agentsh_next
		@LEAVE@
	fi
} 2>/dev/null

@PAUSE_TRACE@
# A source that is newer than the hook is a reason to ask too; the binary goes by its stamp.
if [[ $__agentsh_next == ask || @CHANGED@ ]]; then
	\builtin unset -v __agentsh_next
	@ASK@
	[[ ${__agentsh_state-} == "person $$" && $- == *i* ]] || @LEAVE@
fi
@DECLARE@__agentsh_state="person $$"
@NOTE_PATH@
# The binary's script has done the rest.
[[ -n ${__agentsh_next-} ]] || @LEAVE@
\builtin unset -v __agentsh_next
[[ -e /proc/self ]] || \builtin export AGENTSH_PERSON_PID="$$"
