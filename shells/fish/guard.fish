# The functions that stand in for programs. Each is one call of __agentsh_run.

# fish cannot put a function in the background: `git fetch &` would wait. So a
# command line with a lone & is guarded by the shims instead.
function __agentsh_guard_line --on-event fish_preexec -a line
    test "$__agentsh_state" = agent || return
    set -l shims @SHIMS@
    if test -n "$shims" && begin; test -n @SHIMS_ON_PATH@ || string match -qr -- '(^|[^&>|])&($|[^&>|])' $line; end
        __agentsh_unwrap @WRAP@ @DENIED_PROGRAMS@
        set -gx AGENTSH_SHIMS $shims
        set -gx PATH $shims (string match -v -- $shims $PATH)
        set -g __agentsh_shimmed
    else if set -q __agentsh_shimmed || set -q __agentsh_armed || not status is-interactive || test -z "$line"
        set -e -g __agentsh_shimmed
        while set -l at (contains -i -- "$shims" $PATH)
            set -e PATH[$at]
        end
        __agentsh_wrap @DENIED_PROGRAMS@
        for program in @WRAP@
            contains $program less more && not test -t 0 -o -t 1 && continue
            command -q $program && __agentsh_wrap $program
        end
    end
end

function __agentsh_run
    if __agentsh_risky $argv && __agentsh_refused $argv
        return 77
    end
    # A function of the user's that was kept still runs.
    if functions -q __agentsh_own_$argv[1]
        __agentsh_own_$argv[1] $argv[2..]
        set -l code $status
        if test $argv[1] = alias
            set -l defined (string replace -r '[= ].*' '' -- $argv[2..3])
            for name in $defined
                contains -- $name @DROP@ && __agentsh_apply
            end
        end
        return $code
    end
    switch $argv[1]
        case agentsh
            if test "$argv" = 'agentsh off'
                __agentsh_off
                return
            end
            command -q agentsh || set argv[1] @BINARY@
        case sudo
            test -x @BINARY@ && set -p argv @BINARY@
        case less more
            # A pager whose output is no terminal copies its input.
            command $argv | command cat
            return $pipestatus[1]
    end
    command $argv
end

# Whether the guard could refuse the command. If not, no process is started.
function __agentsh_risky
    test -n @GUARD@ || return 1
    set -l heads @DENIED_HEADS@
    while set -q heads[1]
        test $argv[1] = $heads[1] && contains -- $heads[2] $argv && return 0
        set -e heads[1..2]
    end
    switch $argv[1]
        case sudo
            return 0
        case rm
            string match -qr -- '^--r|^-(?!-).*[rR]' $argv && return 0
        case chmod chown
            string match -qr -- '^--r|^-(?!-).*R' $argv && return 0
        case mv
            # Only a folder or a .git can be refused, and the last word is where it goes.
            test -n @PROTECTS@ || string match -qr -- '^-.*t|\.git$' $argv && return 0
            for word in $argv[2..-2]
                test -d "$word" && return 0
            end
        case git
            set -l skip
            for word in $argv[2..]
                if test -n "$skip"
                    set skip
                else if contains -- $word -C -c --git-dir --work-tree --namespace --config-env --attr-source
                    set skip yes
                else if test "$word" = stash
                    contains clear $argv
                    return
                else if not string match -q -- '-*' $word
                    not contains -- $word @HARMLESS_GIT@
                    return
                end
            end
    end
    return 1
end

# Only the guard's own 77 stops a command: if the binary is gone, it runs.
function __agentsh_refused
    test -x @BINARY@ || return 1
    if set -q argv[100]
        # A list that only just fits the command would not fit the guard.
        string join0 -- $argv | @BINARY@ guard --agent=@AGENT@ --config-dir=@CONFIG_DIR@ --stdin
    else
        @BINARY@ guard --agent=@AGENT@ --config-dir=@CONFIG_DIR@ -- $argv </dev/null
    end
    test $status = 77
end
