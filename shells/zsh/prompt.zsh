# The plain prompt of an agent's interactive zsh.

function __agentsh_prompt_start {
	builtin emulate -L zsh
	# Read-only once powerlevel10k has set it.
	(( $+__p9k_instant_prompt_disabled )) || builtin typeset -gi __p9k_instant_prompt_disabled=1
	(( $+__p9k_instant_prompt_active && $+__p9k_fd_1 )) || return 0
	# Its instant prompt has taken the streams. Its own teardown would delete the person's cache.
	(( ! $+__p9k_fd_0 )) || exec 0<&$__p9k_fd_0 {__p9k_fd_0}<&-
	exec 1>&$__p9k_fd_1 2>&$__p9k_fd_2 {__p9k_fd_1}>&- {__p9k_fd_2}>&-
	builtin unset __p9k_fd_0 __p9k_fd_1 __p9k_fd_2 __p9k_instant_prompt_active
	builtin print -rn -- $terminfo[rc]$terminfo[sgr0]$terminfo[ed]
	[[ ! -s $__p9k_instant_prompt_output ]] || builtin print -r -- "$(<$__p9k_instant_prompt_output)"
	builtin command rm -f -- $__p9k_instant_prompt_output
}

# Sets each NAME to VALUE, and saves what it was.
function __agentsh_assign {
	builtin emulate -L zsh
	local name value
	for name value; do
		[[ ${(P)name-unset} != "$value" ]] || continue
		if (( ${(P)+name} )); then __agentsh_save "builtin typeset -g $name=${(qq)${(P)name}}"; else __agentsh_save "builtin unset $name"; fi
		builtin typeset -g $name=$value
	done
}

# Saves what the rc file has set so far, and replaces it.
function __agentsh_prompt_close {
	[[ -o interactive ]] || return 0
	__agentsh_setopt no_prompt_sp no_prompt_cr no_prompt_subst no_prompt_bang prompt_percent
	__agentsh_assign PS1 @PROMPT@ PS2 '> ' PROMPT_EOL_MARK ''
	# Two names for one value, of which only the one that was assigned counts as set.
	[[ -z ${RPROMPT-} ]] || __agentsh_assign RPROMPT ''
	[[ -z ${RPS1-} ]] || __agentsh_assign RPS1 ''
	# powerlevel10k unsets this to switch VS Code's script off, and print marks of its
	# own. But it is about to be mute, and its marks lose exit codes there.
	if [[ -n ${__p9k_force_term_shell_integration-} && -n ${VSCODE_INJECTION-} ]]; then builtin typeset -g VSCODE_SHELL_INTEGRATION=1; fi
}

# zsh has copied the hook arrays before the first hook runs, so a theme's hooks
# lose their bodies instead of their places. Other hooks, such as direnv's, stay.
function __agentsh_prompt_mute {
	builtin emulate -L zsh +o aliases
	local name
	for name in $precmd_functions $preexec_functions $chpwd_functions precmd preexec _zsh_highlight; do
		[[ -n $functions[$name] && $functions[$name] != *__agentsh_muted* && $name != __agentsh_* ]] || continue
		case $name in
		(omz_termsupport_*|_omz_async_*|_p9k_*|prompt_*|_omp_*|starship_*|spaceship_*|_zsh_autosuggest_*|_zsh_highlight*|_atuin_pre*)
			__agentsh_save "function ${(qq)name} {"$'\n'$functions[$name]$'\n}'
			functions[$name]=': __agentsh_muted'
			;;
		(*)
			# A hook that sets the window's title goes on with its other work, unheard.
			[[ $functions[$name] == *\][012]\;* && $functions[$name] != *\](133|633)\;* ]] || continue
			__agentsh_save "function ${(qq)name} {"$'\n'$functions[$name]$'\n}'
			functions[$name]="{"$'\n'$functions[$name]$'\n'"} >/dev/null; : __agentsh_muted"
			;;
		esac
	done
	__agentsh_assign _ZSH_AUTOSUGGEST_DISABLED yes
	if (( $+zle_bracketed_paste )); then
		__agentsh_save "builtin typeset -ga zle_bracketed_paste; zle_bracketed_paste=(${(j: :)${(@qq)zle_bracketed_paste}})"
		builtin unset zle_bracketed_paste
	fi
	__agentsh_plain_editor
}

# The line editor stays on: without it, a line of over 4,096 bytes is cut short and run.
function __agentsh_plain_editor {
	[[ -o zle ]] || return 0
	local name
	for name in zle-line-{init,finish,pre-redraw} zle-keymap-select self-insert accept-line; do
		[[ $widgets[$name] == user:* ]] || continue
		builtin zle -A $name __agentsh_$name
		__agentsh_save "builtin zle -A __agentsh_$name $name"
		if [[ $name == zle-* ]]; then builtin zle -D $name; else builtin zle -A .$name $name; fi
	done
	# A tab in a typed here-document must stay a tab. Reading the old binding would
	# take a process, so the change is made to a copy of the keymap.
	if (( $keymaps[(Ie)__agentsh_main] )); then
		builtin bindkey -A __agentsh_main main
	else
		builtin bindkey -A main __agentsh_main
		__agentsh_save 'builtin bindkey -A __agentsh_main main; builtin bindkey -D __agentsh_main __agentsh_plain'
	fi
	builtin bindkey -N __agentsh_plain main
	builtin bindkey -M __agentsh_plain '^I' self-insert
	builtin bindkey -A __agentsh_plain main
}

# Notes the marks by which an editor or a terminal finds the prompt.
function __agentsh_find_marks {
	builtin emulate -L zsh
	builtin typeset -g __agentsh_marks=
	[[ $PS1 != *$'\e]133;A'* ]] || __agentsh_marks=133
	[[ $PS1 != *$'\e]633;A'* ]] || __agentsh_marks=633
}

# powerlevel10k switches VS Code's script off to print the marks itself, and is now mute.
function __agentsh_owes_marks {
	[[ -n ${__p9k_force_term_shell_integration-} ]] && ! __agentsh_has __vsc_precmd
}

# The first hook before a prompt. It keeps the other two in their places.
function __agentsh_prompt_first {
	builtin emulate -L zsh
	__agentsh_wake
	if [[ -n $__agentsh_running ]]; then builtin print -n "\e]133;D;$__agentsh_code\a"; fi
	builtin typeset -g __agentsh_running=
	builtin typeset -ga preexec_functions
	preexec_functions=(__agentsh_preexec ${preexec_functions:#__agentsh_preexec})
	[[ $precmd_functions[-1] != __agentsh_prompt_show ]] || return 0
	precmd_functions=(${precmd_functions:#__agentsh_prompt_show} __agentsh_prompt_show)
	# That counts from the next prompt on. sched runs after every hook, at the cost of $?.
	builtin sched +0 __agentsh_late
}

# The last hook before a prompt.
function __agentsh_prompt_show {
	{
		builtin setopt no_prompt_sp no_prompt_cr no_prompt_subst no_prompt_bang prompt_percent
		__agentsh_find_marks
		if __agentsh_owes_marks; then builtin typeset -g __agentsh_marks=133; fi
		builtin typeset -g PS1=@PROMPT@ PS2='> ' RPROMPT=
		if [[ -n $__agentsh_marks ]]; then
			builtin typeset -g PS1=$'%{\e]'"$__agentsh_marks"$';A\a%}'"$PS1"$'%{\e]'"$__agentsh_marks"$';B\a%}'
		fi
		# While a line is edited, the real TERM costs five escapes and the real width
		# scrolls a long line into garbage. Commands get both back.
		[[ -z ${__agentsh_columns-} ]] || return 0
		builtin typeset -g __agentsh_term="${TERM-}" __agentsh_columns="$COLUMNS" TERM=dumb COLUMNS=20000
	} 2>/dev/null
}

function __agentsh_wake {
	[[ -n ${__agentsh_columns-} ]] || return 0
	builtin typeset -g TERM="$__agentsh_term"
	# After a resize, COLUMNS is already the real width.
	[[ $COLUMNS != 20000 ]] || builtin typeset -g COLUMNS="$__agentsh_columns"
	builtin typeset -g __agentsh_columns=
}

function __agentsh_preexec {
	{
		__agentsh_wake
		__agentsh_owes_marks || return 0
		builtin print -n '\e]133;C\a'
		builtin typeset -g __agentsh_running=yes
	} 2>/dev/null
}

function __agentsh_prompt_undo {
	__agentsh_wake
	builtin typeset -g __agentsh_running=
}
