#!/bin/sh
# Runs the Windows binary and the Go package's tests under Wine, with no network but loopback.
set -eu
cd -- "$(dirname -- "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOOS=windows GOARCH=amd64 scripts/build.sh "$work" test
GOOS=windows GOARCH=amd64 go test -c -o "$work/" . ./e2e/windows

# Go needs ProcessPrng, which Wine 8 lacks. This library forwards it to an older function.
cd "$work"
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >random.def
x86_64-w64-mingw32-as -o empty.o /dev/null
x86_64-w64-mingw32-ld --shared -s -e 0 -o bcryptprimitives.dll empty.o random.def

cat >run.sh <<'END'
set -eu
ip link set lo up
wine=/usr/lib/wine/wine64
trap '/usr/lib/wine/wineserver64 -k || :' EXIT
[ -f "$WINEPREFIX/ready" ] || { $wine wineboot --init >/dev/null 2>&1 && touch "$WINEPREFIX/ready"; }
cp -n bcryptprimitives.dll "$WINEPREFIX/drive_c/windows/system32/" || :
work=$PWD
cd "$1"
shift
$wine "$work/agentsh.test.exe" -test.timeout 10m 2>&1 | cat >"$work/log"
AGENTSH_TEST_BINARY="Z:$work/agentsh.exe" $wine "$work/windows.test.exe" -test.timeout 10m "$@" 2>&1 | cat >>"$work/log"
END
mkdir -p "$root/.tools/wine/home"
env -i PATH="$PATH:/usr/sbin:/sbin" HOME="$root/.tools/wine/home" WINEPREFIX="$root/.tools/wine/prefix" LANG=C.UTF-8 WINEDEBUG=-all \
	WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=' unshare --map-root-user --net sh run.sh "$root" "$@" </dev/null
cat log
[ "$(grep -c '^PASS' log)" = 2 ]
