# An agent's fish. __agentsh_saved collects the commands that undo it.

function __agentsh_start
    set -g __agentsh_state agent
    set -g __agentsh_armed
    set -g __agentsh_skip_rc @SKIP_RC@
    __agentsh_apply
    if not status is-interactive || test -n @COMMAND@
        # Nothing else would see an alias that is defined after agentsh's line.
        __agentsh_wrap alias
    else
        __agentsh_prompt start
    end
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
    end
    __agentsh_prompt show
end

# Calls a function of the prompt, which a shell without one never loads.
function __agentsh_prompt
    not functions -q __agentsh_prompt_$argv || __agentsh_prompt_$argv
end

# Everything that an rc file may have undone. It can run any number of times.
function __agentsh_apply
    set -gx AGENT_DETECTED true
    set -gx AGENTSH_AGENT @AGENT@
    set -gx AGENTSH_SHELL_PID $fish_pid
    __agentsh_export @ENV@
    if test -n @REACH@
        @SET_BASH_ENV@
    end
    __agentsh_drop @DROP@
    __agentsh_drop_abbreviations
    __agentsh_wrap agentsh
    __agentsh_guard_line @COMMAND@
end

# Exports each NAME=VALUE, and the earlier value for a person's shell to take back.
function __agentsh_export
    set -l __agentsh_changed (string split -n ' ' -- "$AGENTSH_CHANGED")
    for __agentsh_entry in $argv
        string match -qr -- '(?s)^(?<__agentsh_key>\w+)=(?<__agentsh_new>.*)' $__agentsh_entry
        if not set -q $__agentsh_key || test "$$__agentsh_key" != "$__agentsh_new"
            set -q $__agentsh_key && set -gx AGENTSH_WAS_$__agentsh_key "$$__agentsh_key"
            contains $__agentsh_key $__agentsh_changed || set -a __agentsh_changed $__agentsh_key
        end
        set -gx $__agentsh_key "$__agentsh_new" 2>/dev/null
    end
    set -gx AGENTSH_CHANGED "$__agentsh_changed"
end

function __agentsh_is_wrapper
    functions -- $argv | string match -qr '^\s*__agentsh_run '
end

# Replaces a function with nothing, and keeps a copy for `agentsh off`.
function __agentsh_set_aside -a name
    functions -e __agentsh_was_$name
    functions -c -- $name __agentsh_was_$name
    functions -e -- $name
    set -ga __agentsh_saved "functions -e -- "(string escape -- $name)"; functions -c "(string escape -- __agentsh_was_$name $name | string join ' ')
end

function __agentsh_drop
    for name in $argv
        functions -q -- $name && not __agentsh_is_wrapper $name || continue
        if test $name != cd
            __agentsh_set_aside $name
        else if not functions cd | string match -q '*__fish_cd_direction*'
            # fish's own cd, known by that variable, is a function too, and `cd -` needs it.
            __agentsh_set_aside cd
            if test -f $__fish_data_dir/functions/cd.fish
                source $__fish_data_dir/functions/cd.fish
            else
                status get-file functions/cd.fish | source
            end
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
        if set -qU _fish_abbr_(string escape --style=var -- $name)
            # Erasing would take it from the person's other shells too, for good.
            abbr --add --global -- $name $name
        else
            abbr --erase -- $name
        end
    end
    set -q dropped[1] && set -gp __agentsh_abbreviations $before
end

function __agentsh_wrap
    for name in $argv
        if functions -q -- $name
            __agentsh_is_wrapper $name && continue
            functions -e __agentsh_own_$name
            functions -c -- $name __agentsh_own_$name
        end
        function $name --inherit-variable name
            __agentsh_run $name $argv
        end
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

function __agentsh_undo
    __agentsh_prompt undo
    __agentsh_unwrap agentsh alias @WRAP@ @DENIED_PROGRAMS@
    for command in $__agentsh_saved $__agentsh_abbreviations
        eval $command
    end
    set -e -g __agentsh_saved __agentsh_abbreviations __agentsh_state __agentsh_armed __agentsh_skip_rc __agentsh_shimmed
end

function __agentsh_off
    __agentsh_undo
    set -gx AGENTSH_MODE human
    set -gx AGENT_DETECTED false
    @BINARY@ init fish | source
end
