#!/bin/sh
# Plays the README's story in a new folder ~/shop: an agent does damage there, while a person works too.
# It needs a throw-away HOME in which `agentsh setup` has run.
set -eu
mkdir ~/shop
cd ~/shop
printf '%s\n' 'VAT = 0.19' '' 'def total(cart):' '    return sum(cart)' >cart.py
echo .env >.gitignore
git init -q
git add .
git -c user.name=story -c user.email=story@example.invalid commit -qm start
echo 'KEY=only-copy' >.env

# hook EVENT TOOL INPUT sends what Claude Code sends to its hooks.
hook() {
	printf '{"hook_event_name": "%s", "session_id": "story", "cwd": "%s", "tool_name": "%s", "tool_input": %s}' "$1" "$PWD" "$2" "$3" |
		agentsh event claude_code
}

edit() {
	hook PreToolUse Edit "{\"file_path\": \"$PWD/$1\"}"
	perl -pi -e "$2" "$1"
	hook PostToolUse Edit "{\"file_path\": \"$PWD/$1\"}"
}

run() {
	hook PreToolUse Bash "{\"command\": \"$1\"}"
	CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=story BASH_ENV=~/.local/state/agentsh/hook.bash bash -c "$1" >/dev/null 2>&1 || true
	hook PostToolUse Bash "{\"command\": \"$1\"}"
}

edit cart.py s/sum/max/
perl -pi -e s/0.19/0.21/ cart.py # the person
run 'git reset --hard'
run 'echo PORT=80 >.env'
