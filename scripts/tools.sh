#!/bin/sh
# tools.sh TOOL...: provides what the tests and the packages need. Debian's
# packages go into the system, and the rest into .tools/. Where a tool cannot be
# installed, it is named.
set -eu
cd -- "$(dirname -- "$0")/.."
tools=$PWD/.tools
PATH=$tools/bin:$PATH
mkdir -p "$tools/bin"

have() { command -v "$1" >/dev/null; }

# conda NAME PACKAGE... installs from conda-forge into a prefix of its own.
conda() {
	prefix=$tools/$1
	shift
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

debian='' missing=''
for tool; do
	! have "$tool" || continue
	case $tool in
	golangci-lint) GOBIN=$tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2 ;;
	nfpm) GOBIN=$tools/bin go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.45.2 ;;
	starship)
		if have micromamba; then
			conda starship starship=1.24.2
			ln -sf "$tools/starship/bin/starship" "$tools/bin/"
		else
			debian="$debian starship"
		fi
		;;
	restic)
		if have micromamba; then
			conda restic restic=0.18
			ln -sf "$tools/restic/bin/restic" "$tools/bin/"
		else
			debian="$debian restic"
		fi
		;;
	mise)
		if have micromamba; then
			conda mise mise=2026.4.3
			ln -sf "$tools/mise/bin/mise" "$tools/bin/"
		else
			missing="$missing mise"
		fi
		;;
	pwsh)
		if have micromamba; then
			conda pwsh powershell=7.6.6
			ln -sf "$tools/pwsh/powershell/pwsh" "$tools/bin/"
		else
			missing="$missing pwsh"
		fi
		;;
	wine64) [ -x /usr/lib/wine/wine64 ] || debian="$debian wine wine64" ;;
	x86_64-w64-mingw32-ld) debian="$debian binutils-mingw-w64-x86-64" ;;
	code-server)
		have micromamba || missing="$missing micromamba"
		[ -d "$tools/code-server/share" ] || ! have micromamba || conda code-server code-server=4.114.0
		;;
	recent-git)
		if [ -x "$tools/recent-git/git" ] || git init -h 2>&1 | grep -q ref-format; then
			continue
		elif have micromamba; then
			conda git git=2.56
			mkdir -p "$tools/recent-git"
			ln -sf "$tools/git/bin/git" "$tools/recent-git/"
		else
			missing="$missing git-2.45-or-later"
		fi
		;;
	other-shells)
		have micromamba || missing="$missing micromamba"
		[ -x "$tools/other-shells/bin/fish" ] || ! have micromamba || {
			# They need different builds of ncurses, so each has a prefix.
			mkdir -p "$tools/other-shells/bin"
			for shell in bash=4.4.18 zsh=5.8 fish=4.6.0; do
				conda "${shell%=*}" "$shell"
				ln -sf "$tools/${shell%=*}/bin/${shell%=*}" "$tools/other-shells/bin/"
			done
		}
		;;
	node) debian="$debian nodejs" ;;
	ssh-keygen) debian="$debian openssh-client" ;;
	gpg | gpgconf) debian="$debian gnupg" ;;
	ps) debian="$debian procps" ;;
	ip) debian="$debian iproute2" ;;
	man) debian="$debian man-db" ;;
	bwrap) debian="$debian bubblewrap" ;;
	*) debian="$debian $tool" ;;
	esac
done

if [ -n "$debian" ] && have apt-get; then
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	$sudo apt-get update -qq
	for package in $debian; do
		$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$package" >/dev/null || missing="$missing $package"
	done
else
	missing="$missing$debian"
fi
if [ -n "$missing" ]; then
	echo "Install these with your package manager, and try again:$missing" >&2
	exit 1
fi
