#!/bin/sh
# Runs every linter. The scripts under shells/ are checked as they are rendered,
# by a test. zsh's functions are one string by then, so its sources are checked too.
set -eu
cd -- "$(dirname -- "$0")/.."

for os in linux darwin windows; do
	GOOS=$os go vet -tags agents,conda,editor,packages,themes ./...
	GOOS=$os golangci-lint run
done

shellcheck install.sh scripts/*.sh .ci/run
# It stands in for a script that shares its variables with the user's.
shellcheck --exclude=SC2154 e2e/testdata/editor/*.sh
go test -count 1 -run Linters ./shells
for file in *.zsh plugin/*.zsh shells/zsh/*.zsh shells/bourne/*.sh e2e/testdata/editor/*.zsh; do zsh -n "$file"; done
for file in plugin/conf.d/*.fish e2e/testdata/editor/*.fish; do fish -n "$file"; done
