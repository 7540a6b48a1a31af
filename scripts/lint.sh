#!/bin/sh
# Runs every linter. The scripts under shells/ are checked as they stand,
# placeholders and all; the tests run what is made of them.
set -eu
cd -- "$(dirname -- "$0")/.."

sources() { find . \( -name .git -o -name .tools -o -name dist -o -name bin \) -prune -o -type f -name "$1" -print; }

for os in linux darwin windows; do
	GOOS=$os go vet -tags agents,themes ./...
done
for os in linux darwin; do
	GOOS=$os golangci-lint run
done

# shellcheck disable=SC2046 # no file name has a space
shellcheck --shell=bash $(sources '*.bash') $(sources '*.sh' | grep -E '/(shells|e2e)/')
shellcheck install.sh scripts/*.sh .ci/run
for file in $(sources '*.zsh') shells/bourne/*.sh; do zsh -n "$file"; done
for file in $(sources '*.fish'); do fish -n "$file"; done
