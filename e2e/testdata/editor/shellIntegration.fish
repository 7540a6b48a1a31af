# Behaves as VS Code's script does where agentsh meets it, under the same names.
set -g VSCODE_SHELL_INTEGRATION 1
functions -c fish_prompt __vsc_fish_prompt
function fish_prompt
    printf '\e]633;A\a'
    __vsc_fish_prompt
    printf '\e]633;B\a'
end
function editor_before --on-event fish_preexec
    printf '\e]633;C\a'
end
function editor_after --on-event fish_postexec
    printf '\e]633;D;%d\a' $status
end
