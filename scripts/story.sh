#!/bin/sh
# Plays the README's story in a new folder ~/shop: an agent works there, and does damage.
# It needs a throw-away HOME in which `agentsh setup` has run.
set -eu
mkdir ~/shop
cd ~/shop
mkdir src
printf '%s\n' 'def total(cart):' '    return sum(cart)' >src/cart.py
printf '%s\n' .env build >.gitignore
git init -q
git add .
git -c user.name=story -c user.email=story@example.invalid commit -qm start
echo 'KEY=only-copy' >.env
echo 'Ask about VAT.' >notes.md

agent() { AI_AGENT=claude_code BASH_ENV=~/.local/state/agentsh/hook.bash bash -c "$1" >/dev/null 2>&1 || true; }
agent 'git status'
agent 'cat src/cart.py'
agent 'perl -pi -e s/sum/max/ src/cart.py'
agent 'git reset --hard'
agent 'echo PORT=80 >.env; echo >notes.md'
