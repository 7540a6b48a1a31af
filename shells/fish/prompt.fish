# The plain prompt of an agent's interactive fish.

function __agentsh_prompt_start
    if not set -q __agentsh_greeted
        set -g __agentsh_greeted
        function fish_greeting
        end
    end
    # fish 4 waits ten seconds for a terminal to answer its queries, unless it is dumb from the start.
    __agentsh_prompt_show
end

function __agentsh_prompt_close
    # VS Code wraps the prompt functions in its marks, and calls copies of them.
    for name in fish_prompt fish_mode_prompt fish_right_prompt fish_title
        functions -q __vsc_$name && set name __vsc_$name
        if functions -q $name
            functions $name | string match -q '*__agentsh_plain*' && continue
            __agentsh_set_aside $name
        else
            set -ga __agentsh_saved "functions -e $name"
        end
        if string match -q '*fish_prompt' $name
            function $name -d __agentsh_plain
                printf %s @PROMPT@
            end
        else
            function $name -d __agentsh_plain
            end
        end
    end
    for name in __fish_{enable,disable}_bracketed_paste fish_vi_cursor_handle{,_preexec}
        functions -q $name || continue
        set -ga __agentsh_saved (functions $name | string collect)
        functions -e $name
        test $name = __fish_disable_bracketed_paste && printf '\e[?2004l'
    end
    if test "$fish_autosuggestion_enabled" != 0
        set -ga __agentsh_saved 'set -e -g fish_autosuggestion_enabled'
        set -g fish_autosuggestion_enabled 0
    end
end

# A dumb terminal gets no colours and no cursor movement. Commands get the real
# one back. VS Code needs it throughout.
function __agentsh_prompt_show --on-event fish_postexec
    test "$__agentsh_state" = agent || return 0
    set -q __agentsh_term || test "$TERM_PROGRAM" = vscode && return 0
    set -g __agentsh_term "$TERM"
    set -gx TERM dumb
end

function __agentsh_wake --on-event fish_preexec
    set -q __agentsh_term || return 0
    set -gx TERM $__agentsh_term
    set -e -g __agentsh_term
end

function __agentsh_prompt_undo
    __agentsh_wake
    # VS Code has taken its copy since, and calls that.
    if functions -q __vsc_fish_prompt __agentsh_was_fish_prompt
        set -g __agentsh_saved (string match -v '* fish_prompt' -- $__agentsh_saved)
        functions -e __vsc_fish_prompt
        functions -c __agentsh_was_fish_prompt __vsc_fish_prompt
    end
end
