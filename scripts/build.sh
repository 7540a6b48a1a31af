#!/bin/sh
# build.sh [OUTPUT_DIR [VERSION]]: builds both binaries, by default into bin/.
# `agentsh update` runs the copy in the new tree, so these arguments must stay.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
output=${1:-$root/bin}
version=${2:-}
mkdir -p -- "$output"
output=$(CDPATH='' cd -- "$output" && pwd -P)
cd -- "$root"
# Only this folder's own repository: a copy may lie inside oh-my-zsh's.
if [ -z "$version" ] && [ -e .git ]; then
	version=$(git describe --tags --always --dirty --abbrev=7 2>/dev/null) || version=
fi
export CGO_ENABLED=0 GOWORK=off
module=github.com/agentsh/agentsh
# If the compiled modules are out of date, the binary parses the JSON as it starts.
current=yes
GOOS='' GOARCH='' go run -C modules -trimpath -buildvcs=false ./compile -check 2>/dev/null || current=
exec go build -trimpath -buildvcs=false -o "$output/" \
	-ldflags "-s -w -X $module/internal/install/update.stamped=$version -X $module/modules.current=$current" ./cmd/...
