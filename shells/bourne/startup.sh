# What bash and zsh share of an agent's shell that reads an rc file.

# Calls a function of the shell's prompt script, which is loaded only for a plain prompt.
function __agentsh_prompt {
	((!@PLAIN_PROMPT@)) || "__agentsh_prompt_$1" || builtin true
}

# Defines a function in a builtin's place until __agentsh_remove, unless the user has one.
function __agentsh_stand_in {
	! __agentsh_has "$1" || return 0
	builtin eval "function $1 { __agentsh_as_$1 \"\$@\"; }"
	@DECLARE@__agentsh_stand_ins="${__agentsh_stand_ins-} $1 "
}

function __agentsh_remove {
	local name
	for name; do
		[[ ${__agentsh_stand_ins-} == *" $name "* ]] || continue
		@DECLARE@__agentsh_stand_ins="${__agentsh_stand_ins/ $name /}"
		# The rc file may have put a function of its own there since.
		[[ -z ${BASH_VERSION-} && ${functions[$name]-} != *__agentsh_as_* ]] || builtin unset -f "$name"
	done
}

# While startup files run, they can neither ask, nor exit, nor become another
# program. The rest of each file still runs, and sets PATH.
function __agentsh_shield {
	((@SHIELDS@)) || return 0
	__agentsh_close_stdin
	__agentsh_stand_in read
	__agentsh_stand_in exit
	__agentsh_stand_in logout
}

function __agentsh_unshield {
	__agentsh_remove read exit logout exec zstyle
	__agentsh_give_input
	! __agentsh_promptless || __agentsh_no_input
}

# In a subshell they do no harm.
function __agentsh_as_exit {
	local code=$?
	((${BASH_SUBSHELL-0}${ZSH_SUBSHELL-} == 0)) || builtin exit "${1-$code}"
}

function __agentsh_as_logout {
	return 0
}

function __agentsh_as_exec {
	((${BASH_SUBSHELL-0}${ZSH_SUBSHELL-} == 0)) || builtin exec "$@"
}

# A function cannot stand in for `exec 3>file`, whose redirection would end with it.
# So a trap calls this with each command, and it is there only for `exec PROGRAM`.
function __agentsh_watch_exec {
	if [[ $1 == *exec\ [!0-9\<\>\{\&]* ]]; then __agentsh_stand_in exec; else __agentsh_remove exec; fi
}

# A menu that asks again until it gets an answer would spin for ever. After some
# tries it gets the terminal back, and waits as it would without agentsh.
function __agentsh_unanswered {
	if [[ /dev/fd/0 -ef /dev/null ]]; then
		@DECLARE@__agentsh_tries="$((${__agentsh_tries-0} + 1))"
		((__agentsh_tries < 30)) || __agentsh_open_stdin
	fi
	return 1
}

# Nothing else would see an alias that a shell without a prompt defines after
# agentsh's line: it expands those of its command before any trap can run.
function __agentsh_as_alias {
	builtin alias "$@" || return
	local __agentsh_word
	for __agentsh_word; do
		if [[ $__agentsh_word == -g || @DROP_LINE@ == *" ${__agentsh_word%%=*} "* ]]; then __agentsh_drop; fi
	done
}

# Runs before each typed line.
function __agentsh_before_line {
	__agentsh_lend_options "$1"
	__agentsh_ask_about line "$1"
	@DECLARE@__agentsh_path="${PATH-}"
}

# Runs before each prompt.
function __agentsh_after_line {
	__agentsh_give_input
	__agentsh_end_line
	[[ -z ${__agentsh_lent-} ]] || builtin eval "${__agentsh_defaults-}"
	builtin unset -v __agentsh_lent
}

# Ends the step of a typed line that may have written files.
function __agentsh_end_line {
	[[ -n ${__agentsh_unended-} ]] || return 0
	builtin unset -v __agentsh_unended
	__agentsh_ask ended
}

# Whether the arguments of read show a question that takes a no.
function __agentsh_offers_no {
	[[ $* == *[Yy]/[Nn]* || $* == *[Yy]es/[Nn]o* ]]
}
