#!/bin/sh
# Fetch the static libraries that the Arm commands link, and link DIRECTORY to them.
set -eu

# The oldest supported Debian: a static library links against its own libc or any newer one.
suite=bookworm
packages=libjansson-dev

case "${1:-}" in
aarch64) architecture=arm64 ;;
armv7) architecture=armhf ;;
*)
	echo "usage: $0 aarch64|armv7 DIRECTORY" >&2
	exit 2
	;;
esac

key=$(echo "$suite $packages" | cksum | cut -d ' ' -f 1)
cached="${XDG_CACHE_HOME:-$HOME/.cache}/pmukit/sysroot-$architecture-$key"
if [ ! -d "$cached" ]; then
	echo "Fetching Debian's $packages for $architecture into $cached"
	mkdir -p "$(dirname "$cached")"
	partial=$(mktemp -d "$cached.XXXXXX")
	trap 'rm -rf "$partial"' EXIT
	mmdebstrap --quiet --mode=chrootless --variant=extract --arch="$architecture" \
		--include="$packages" "$suite" "$partial"
	mv -T "$partial" "$cached"
fi
mkdir -p "$(dirname "$2")"
ln -sfn "$cached" "$2"
