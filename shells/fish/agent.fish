# An agent's fish. __agentsh_saved collects the commands with which `agentsh off` undoes it all.

# Runs from agentsh's line, and from the top block of a startup file.
function __agentsh_start
    set -g __agentsh_state agent
    set -gx AGENTSH_SHELL_PID $fish_pid
    set -g __agentsh_armed
    set -g __agentsh_skip_rc @SKIP_RC@
    __agentsh_apply
    if not status is-interactive || test @HAS_PROMPT@ = 0
        # Nothing else would see an alias that is defined after agentsh's line.
        __agentsh_wrap alias __agentsh_alias
    else
        __agentsh_prompt start
    end
    return 0
end

# fish lets nothing stand in for exec. So if config.fish has one, or asks, this prints
# the file without it. The hook runs that with no input, in the file's place.
function __agentsh_harmless_rc
    test -z @SKIP_RC@ -a @SHIELDS@ = 1 -a @RC_EXECS@@RC_ASKS@ != 00 && not set -q __agentsh_shielding || return 1
    status stack-trace | string match -q '*config.fish*' || return 1
    string replace -ar '(^\s*|[;&|]\s*|\b(?:and|or) )exec ' '${1}true ' <@RC_FOLDER@/config.fish
    return 0
end

# Runs from the closing block of config.fish.
function __agentsh_close
    __agentsh_unwrap alias
    __agentsh_apply
    return 0
end

function __agentsh_precmd --on-event fish_prompt
    test "$__agentsh_state" = agent || return
    if set -q __agentsh_armed
        set -e __agentsh_armed
        __agentsh_apply
        __agentsh_prompt close
        __agentsh_bind_enter
    end
    __agentsh_prompt show
end

# fish has no here-documents. It would keep one in its editor, where the next command
# joins it. So Enter takes lines up to the closing word, and then fails once.
function __agentsh_bind_enter
    contains fish_here_documents @KEEP@ && return
    for key in \r \n
        bind $key __agentsh_enter
        bind -M insert $key __agentsh_enter
        set -ga __agentsh_saved "bind -e "(string escape -- $key)"; bind -e -M insert "(string escape -- $key)
    end
end

function __agentsh_enter
    set -l lines (commandline)
    if string match -qr -- '(?<!<)<<-?\s*["\']?(?<word>\w+)' "$lines" && not commandline --is-valid
        if test (count $lines) = 1 || test (string trim -- $lines[-1]) != $word
            commandline --insert \n
            return
        end
        commandline --replace "echo 'agentsh: fish has no here-documents, so nothing was run; use printf, or bash -c' >&2; false"
    end
    commandline --function execute
end

# Tells the binary each typed line. It takes a checkpoint, and puts the shims first again.
function __agentsh_lead --on-event fish_preexec
    test "$__agentsh_state" = agent -a -x @BINARY@ || return 0
    builtin printf %s $argv | @BINARY@ init fish --again=line --pid=$fish_pid | builtin source
end

# Ends the step of a typed line that may have written files.
function __agentsh_end_line --on-event fish_postexec
    set -q __agentsh_unended || return 0
    set -e __agentsh_unended
    __agentsh_ask ended
end

# A project's own rules may name programs that have no shim yet.
function __agentsh_entered --on-variable PWD
    set -l dir $PWD
    while test -n "$dir" -a "$__agentsh_state" = agent
        test -f $dir/.agentsh.toml && __agentsh_ask path && break
        set dir (string replace -r '/[^/]*$' '' -- $dir)
    end
end

# Calls a function of prompt.fish, which a shell without a plain prompt never loads.
function __agentsh_prompt
    not functions -q __agentsh_prompt_$argv || __agentsh_prompt_$argv
end

# Has the binary look at the environment again; wire.go lists the reasons.
function __agentsh_ask
    test -x @BINARY@ && AGENTSH_FIRST_PATH=@FIRST_PATH@ @BINARY@ init fish --again=$argv --pid=$fish_pid | builtin source
end

# Redoes whatever a startup file may have undone. It can run any number of times.
function __agentsh_apply
    test "$__agentsh_seen" = @WATCHED@ || __agentsh_ask files
    set -g __agentsh_seen @WATCHED@
    __agentsh_drop @DROP@
    __agentsh_drop_abbreviations
    if test @CLEARS_CDPATH@ = 1 -a -n "$CDPATH"
        set -ga __agentsh_saved "set -g CDPATH "(string escape -- $CDPATH | string join ' ')
        set -g CDPATH
    end
    # What an agent types goes to a file of its own.
    if test -n @HISTORY@ -a "$fish_history" != agentsh && status is-interactive
        set -q fish_history && set -ga __agentsh_saved "set -g fish_history "(string escape -- "$fish_history") || set -ga __agentsh_saved 'set -e -g fish_history'
        set -g fish_history agentsh
    end
    for name in @JUDGED@
        __agentsh_wrap $name __agentsh_judged
    end
end

# Replaces a function with nothing, and keeps a copy for `agentsh off`.
function __agentsh_set_aside -a name
    functions -e __agentsh_was_$name
    functions -c -- $name __agentsh_was_$name
    functions -e -- $name
    set -ga __agentsh_saved "functions -e -- "(string escape -- $name)"; functions -c "(string escape -- __agentsh_was_$name $name | string join ' ')
end

# Whether the function $name, with the text that follows, is the user's rule. profile.Drops says why.
function __agentsh_adds_rule -a name
    set -l text " "$argv[2..]
    if functions -- $name | string match -qr -- '--description .alias '
        test $name = git && not string match -qr -- @RUNS_GIT@ $text
        return
    end
    test $name = git && return 0
    test $name = cd && return 1
    string match -qr -- @REFUSES@ $text && return 0
    string match -qr -- @CHANGERS@ $name && string match -qr -- @BRANCHES@ $text
end

function __agentsh_drop
    for name in $argv
        functions -q -- $name && not __agentsh_is_wrapper $name || continue
        set -l text (functions -- $name | string match -vr '^(#|function )')
        # fish itself has functions for ls, grep and a few more.
        set -l builtin_one
        functions --details -- $name | string match -qr -- '^embedded:|/share/fish/functions/' && set builtin_one yes
        if test -z "$builtin_one" && __agentsh_adds_rule $name $text
            continue
        else if test $name = rm
            string match -qr -- @RUNS_RM@ $text && not string match -qr -- @TRASH@ $text || continue
        else if test $name = cd && string match -q '*__fish_cd_direction*' -- $text
            # fish's own cd, known by that variable, is a function too, and `cd -` needs it.
            continue
        end
        test -n "$builtin_one" || contains -- $name $__agentsh_dropped || set -ga __agentsh_dropped $name
        __agentsh_set_aside $name
        test $name = cd || continue
        if test -f $__fish_data_dir/functions/cd.fish
            builtin source $__fish_data_dir/functions/cd.fish
        else
            status get-file functions/cd.fish | builtin source
        end
    end
end

function __agentsh_drop_abbreviations
    set -l names (abbr --list)
    set -q names[1] || return 0
    set -l before (abbr --show | string collect)
    set -l dropped
    for name in $names
        contains -- $name @KEEP@ && continue
        set -a dropped $name
        contains -- $name $__agentsh_dropped || set -ga __agentsh_dropped $name
        if set -qU _fish_abbr_(string escape --style=var -- $name)
            # Erasing would take it from the person's other shells too, for good.
            abbr --add --global -- $name $name
        else
            abbr --erase -- $name
        end
    end
    set -q dropped[1] && set -gp __agentsh_abbreviations $before
end

function __agentsh_is_wrapper
    functions -- $argv | string match -qr '^\s*\$__agentsh_handler '
end

# Makes `NAME ARGS` call `HANDLER NAME ARGS`. A function of that name becomes __agentsh_own_NAME.
function __agentsh_wrap -a name __agentsh_handler
    if functions -q -- $name
        __agentsh_is_wrapper $name && return
        functions -e __agentsh_own_$name
        functions -c -- $name __agentsh_own_$name
    end
    function $name --inherit-variable name --inherit-variable __agentsh_handler
        $__agentsh_handler $name $argv
    end
end

function __agentsh_unwrap
    for name in $argv
        functions -q -- $name && __agentsh_is_wrapper $name || continue
        functions -e -- $name
        functions -q __agentsh_own_$name || continue
        functions -c __agentsh_own_$name $name
        functions -e __agentsh_own_$name
    end
end

function __agentsh_alias
    __agentsh_own_alias $argv[2..] || return
    for name in (string replace -r '[= ].*' '' -- $argv[2..3])
        contains -- $name @DROP@ && __agentsh_apply
    end
    return 0
end

# The user's own rules must hold even after a virtual environment has put its folder before the shims.
function __agentsh_judged
    set -l own __agentsh_own_$argv[1]
    if functions -q $own || builtin -q $argv[1]
        not test -x @BINARY@ || @BINARY@ guard --agent=@AGENT@ --config-dir=@CONFIG_DIR@ -- $argv </dev/null || return
        if functions -q $own
            AGENTSH_JUDGED=$argv[1] $own $argv[2..]
        else
            builtin $argv
        end
    else if test -x @BINARY@
        @BINARY@ shim $argv
    else
        command $argv
    end
end

function __agentsh_undo
    __agentsh_prompt undo
    __agentsh_unwrap alias @JUDGED@
    for command in $__agentsh_saved $__agentsh_abbreviations
        eval $command
    end
    set -e -g __agentsh_saved __agentsh_abbreviations __agentsh_state __agentsh_armed __agentsh_skip_rc __agentsh_dropped
end

# Only the shell itself can turn itself off and on.
function agentsh
    if test "$argv" = off -a "$AGENT_DETECTED" = true
        __agentsh_undo
        set -g __agentsh_mode "$AGENTSH_MODE"
        set -gx AGENTSH_MODE human
        @BINARY@ init fish --pid=$fish_pid | builtin source
    else if test "$argv" = on && set -q __agentsh_mode
        test -n "$__agentsh_mode" && set -gx AGENTSH_MODE $__agentsh_mode || set -e -g AGENTSH_MODE
        set -e -g __agentsh_mode
        AGENTSH_MODE=agent @BINARY@ init fish --pid=$fish_pid | builtin source
    else if command -q agentsh
        command agentsh $argv
    else
        @BINARY@ $argv
    end
end
