# The hook for fish, which is read from conf.d and from the blocks in config.fish.
test -x @BINARY@ || return 0

if test "$__agentsh_state" = agent
    if test "$argv" = agentsh-end
        __agentsh_close
    else
        __agentsh_start
        if functions -q __agentsh_harmless_rc && set -l __agentsh_rc (__agentsh_harmless_rc)
            set -g __agentsh_shielding
            begin
                builtin source (printf '%s\n' $__agentsh_rc | psub)
            end </dev/null
            set -e -g __agentsh_shielding
            set -g __agentsh_skip_rc yes
        end
    end
    return 0
end

# A person's terminal notes PATH before its first prompt. shells/bourne/note.sh says why, and when it does not.
if test "$argv" = agentsh-top && status is-interactive && test "$__agentsh_noted" != $fish_pid
    set -g __agentsh_noted $fish_pid
    # fish has put the folders of fish_add_path there already.
    set -l before
    for folder in $PATH
        contains -- $folder $fish_user_paths || set -a before $folder
    end
    set before (string join : -- $before)
    set -l handed (string split -m 1 : -- "$AGENTSH_PATH_BEFORE")
    set -l is_handed_to_us
    test "$handed[1]" = $fish_pid -o "$TMUX_PANE" = %0 && set is_handed_to_us yes
    set -l noter outer
    if test -n "$handed[2]" -a -n "$is_handed_to_us" -a -z "$VIRTUAL_ENV"
        set before $handed[2]
    else if set -q AGENTSH_RC_DONE || test -n "$handed[2]" -a -n "$TMUX_PANE"
        set noter inner
    end
    set -e -g AGENTSH_PATH_BEFORE
    test $noter = inner || set -gx AGENTSH_PATH_BEFORE "$fish_pid:$before"

    function __agentsh_note --on-event fish_prompt --inherit-variable before --inherit-variable noter
        functions -e __agentsh_note
        set -e -g AGENTSH_PATH_BEFORE
        test "$__agentsh_state" = person || return 0
        set -gx AGENTSH_RC_DONE 1
        test -t 0 -a -z "$DIRENV_DIR" -a -w (string replace -r '/[^/]*$' '' -- @NOTE@) || return 0
        set -l was
        set -l is_outdated yes
        if test -e @NOTE@
            test -f @NOTE@ -a -w @NOTE@ || return 0
            set was (string split0 <@NOTE@)
            set is_outdated
            # fish 3.4 and 3.5 cannot tell.
            if builtin -q path
                set -l noted (path mtime @NOTE@ 2>/dev/null)
                for changed in (path mtime $__fish_config_dir/{config.fish,conf.d} 2>/dev/null)
                    test $changed -le $noted || set is_outdated yes
                end
            end
        end
        if test $noter = inner
            test -n "$is_outdated" -a "$before" != "$PATH" || return 0
            string join0 -- "$PWD" "$before" '' "$PATH" >>@NOTE@
            return 0
        end
        if test -n "$was[3]" -a -n "$was[4]" -a -z "$is_outdated"
            if test "$PWD" != "$HOME" -a "$was[1]" = "$HOME"
                return 0
            else if test "$was[2]" = "$before" -a "$was[4]" = "$PATH"
                test "$PWD" = "$HOME" -a "$was[1]" != "$PWD" || return 0
            end
        end
        string join0 -- "$PWD" "$before" "$PATH" "$PATH" >@NOTE@
    end
end
if test "$argv" = agentsh-end -a "$__agentsh_state" = person && status is-interactive
    set -gx AGENTSH_RC_DONE 1
end

set -l ask
set -l flags
status is-interactive && set flags i

if test "$argv" = agentsh-end
    if test "$__agentsh_state" != person
        # In a shell that is nested in an agent's, the file may have put other folders before the shims.
        test -z "$AGENTSH_SHIMS" -o "$PATH[1]" = "$AGENTSH_SHIMS" || set -gx PATH $AGENTSH_SHIMS $PATH
        return 0
    end
else if @MARKERS@
    set ask yes
else if test -z "$flags" && not test -e /proc/self
    # Without /proc, only the binary can see the parent.
    set ask yes
else if test -z "$flags" || not test -t 0 && test -r /proc/$fish_pid/stat
    # fish has no $PPID.
    set -l parent /proc/(string replace -r '.*\) . (\d+) .*' '$1' </proc/$fish_pid/stat)
    if test -r $parent/comm
        read -l name <$parent/comm
        set -l words (string split0 <$parent/cmdline)
        set -l program (string replace -r '^-?(.*/)?' '' -- "$words[1]")
        string match -qr -- @NAMES@ $name $program && set ask yes
        switch "$program"
            case @INTERPRETERS@
                # Its script is the first argument that is neither an option nor an
                # option's value. Only the binary follows a link.
                set -l before program
                for word in $words[2..]
                    if string match -qr -- @SCRIPTS@ $word || test -L $word || test -L $parent/cwd/$word
                        set ask yes
                    end
                    string match -qr -- @NAMES@ (string replace -r '.*/' '' -- $word) && set ask yes
                    string match -qr -- '^-|^run$' $word || string match -q -- '-*' $before || break
                    set before $word
                end
            case '*'
                test "$name" = @RENAMED_THREAD@ && set ask yes
        end
    end
end

# A newer source is only a hint to ask; the binary goes by the stamp. fish 3.4 and 3.5 cannot tell.
if test -n "$flags" && builtin -q path
    set -l made (path mtime @HOOK@ 2>/dev/null)
    for changed in (path mtime @SOURCES@ 2>/dev/null)
        test $changed -le $made || set ask yes
    end
end

if begin
        test -n "$flags" || status is-login
    end && @HAS_OWN_FILE@
    set ask yes
end

if test -n "$ask"
    @BINARY@ init fish --hook=@HOOK@ --config-dir=@CONFIG_DIR@ --pid=$fish_pid --flags="$flags" --at="$argv" | builtin source
    return 0
end

# conf.d is read for scripts too, and no builtin tells them from `fish -c`.
test -n "$flags" || status is-login || test "$argv" = agentsh-plugin || return 0

set -g __agentsh_state person
set -gx AGENT_DETECTED false
set -e -g AGENTSH_AGENT
@REACH@
status is-interactive || test "$argv" = agentsh-plugin || return 0
