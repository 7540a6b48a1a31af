# The functions that stand in for programs. Each is one call of __agentsh_run.

function __agentsh_run {
	if { __agentsh_risky "$@"; } 2>/dev/null && __agentsh_refused "$@"; then
		return 77
	fi
	# A function of the user's that was kept, such as a lazy loader, still runs.
	if __agentsh_has "__agentsh_own_$1"; then
		"__agentsh_own_$1" "${@:2}"
		return
	fi
	case $1 in
	agentsh | which | sudo | less | more) __agentsh_adapt "$@" ;;
	*) __agentsh_exec "$@" ;;
	esac
}

# Runs one of the programs that do not run quite as typed. It stands apart because
# bash copies __agentsh_run at each call; a new case here must be named there too.
function __agentsh_adapt {
	case $1 in
	agentsh)
		if [[ $# == 2 && $2 == off ]]; then
			__agentsh_off
			return
		fi
		__agentsh_installed agentsh || builtin set -- @BINARY@ "${@:2}"
		;;
	which)
		__agentsh_which "${@:2}"
		return
		;;
	sudo) [[ ! -x @BINARY@ ]] || builtin set -- @BINARY@ sudo "${@:2}" ;;
	less | more)
		# A pager whose output is no terminal copies its input.
		(builtin set -o pipefail && builtin command "$@" | builtin command cat)
		return
		;;
	esac
	__agentsh_exec "$@"
}

# Whether the guard could refuse the command. If not, no process is started.
# bash copies a function at each call, so each program has a small one.
function __agentsh_risky {
	[[ -n @GUARD@ ]] || return 1
	local IFS=' '
	case " $* " in @DENIED_LINES@) return 0 ;; esac
	case $1 in
	sudo) return 0 ;;
	rm | chmod | chown) __agentsh_is_recursive "$@" ;;
	mv | git) "__agentsh_risky_$1" "${@:2}" ;;
	*) return 1 ;;
	esac
}

function __agentsh_is_recursive {
	local word program="$1"
	for word; do
		case $program$word in rm--r* | rm-[rR]* | rm-[!-]*[rR]* | ch???--r* | ch???-R* | ch???-[!-]*R*) return 0 ;; esac
	done
	return 1
}

# Only a folder or a .git can be refused, and the last word is where it goes.
function __agentsh_risky_mv {
	local word folder=
	[[ -z @PROTECTS@ ]] || return 0
	for word; do
		[[ -z $folder && $word != -*t* ]] || return 0
		[[ ! -d $word && $word != *.git ]] || folder=yes
	done
	return 1
}

function __agentsh_risky_git {
	local word skip=
	for word; do
		case $skip$word in
		-C | -c | --git-dir | --work-tree | --namespace | --config-env | --attr-source) skip=yes ;;
		yes*) skip= ;;
		-*) ;;
		stash) [[ " $* " == *' clear '* ]] && return 0 || return 1 ;;
		*) [[ @HARMLESS_GIT@ == *" $word "* ]] && return 1 || return 0 ;;
		esac
	done
	return 1
}

# Only the guard's own 77 stops a command: if the binary is gone, it runs.
function __agentsh_refused {
	[[ -x @BINARY@ ]] || return 1
	if (($# > 100)); then
		# A list that only just fits the command would not fit the guard.
		builtin printf '%s\0' "$@" | @BINARY@ guard --agent=@AGENT@ --config-dir=@CONFIG_DIR@ --stdin
	else
		@BINARY@ guard --agent=@AGENT@ --config-dir=@CONFIG_DIR@ -- "$@"
	fi
	(($? == 77))
}
