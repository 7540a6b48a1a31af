#!/bin/sh
# Installs agentsh for the current user, from a clone or an unpacked archive.
# It is safe to run again. With --yes, `agentsh setup` does not ask.
set -eu

fail() {
	echo "install.sh: $*" >&2
	exit 1
}

yes=
for argument; do
	case $argument in
	-y | --yes) yes=--yes ;;
	*)
		echo "usage: ./install.sh [--yes]" >&2
		exit 2
		;;
	esac
done

[ -n "${HOME:-}" ] || fail "HOME is not set."
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
agentsh=$root/bin/agentsh
links=$HOME/.local/bin
link=$links/agentsh

# An unrelated program has the same name. Ours is known by the name of its Go
# module, so the other one is never run. A dangling link of ours is replaced.
if [ -e "$link" ]; then
	grep -q agentsh/agentsh "$link" 2>/dev/null ||
		fail "$link is another program, and stays. Move it away, or build with scripts/build.sh and run $agentsh setup."
elif [ -L "$link" ]; then
	case $(readlink "$link") in
	*/bin/agentsh) ;;
	*) fail "$link is a link to something else, and stays. Move it away, and run this again." ;;
	esac
fi

if [ -f "$root/go.mod" ]; then
	command -v go >/dev/null || fail "Go is needed to build agentsh. Install it (https://go.dev/dl/), or use a release archive."
	echo "Building in $root/bin. Go may download modules."
	sh "$root/scripts/build.sh"
else
	# An archive is copied, so that it can be deleted.
	installed=${XDG_DATA_HOME:-$HOME/.local/share}/agentsh
	mkdir -p "$installed"
	if [ "$(CDPATH='' cd -- "$installed" && pwd -P)" != "$root" ]; then
		for part in bin completions man plugin agentsh.plugin.zsh; do
			rm -rf "${installed:?}/$part.new"
			cp -R "$root/$part" "$installed/$part.new"
			rm -rf "${installed:?}/$part"
			mv "$installed/$part.new" "$installed/$part"
		done
	fi
	agentsh=$installed/bin/agentsh
fi

mkdir -p "$links"
ln -sf "$agentsh" "$link"
echo "Linked $link."
case :$PATH: in
*:"$links":*) ;;
*) echo "$links is not on your PATH. Agents are reached all the same; to type agentsh yourself, add it." ;;
esac

echo
"$agentsh" setup ${yes:+"$yes"} || echo "Your startup files are not all set up. When you are ready, run: $agentsh setup"

echo
echo "Next: open a new terminal, and start your agent in a project. Then \`agentsh log\` shows what it has done."
