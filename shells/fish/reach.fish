# Makes the hook bash's BASH_ENV. The hook goes on to source an earlier one.
if test -n "$BASH_ENV" && not string match -q -- '*/agentsh/hook.bash' "$BASH_ENV"
    set -gx AGENTSH_BASH_ENV "$BASH_ENV"
end
set -gx BASH_ENV @BASH_ENV@
