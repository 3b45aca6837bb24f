#!/bin/sh
# From a linker's map, write the notice of the libraries that the command holds, with the exact
# version and the licence of each. Those are read from Debian's or Ubuntu's packages.
set -eu

map=${1:?usage: third-party.sh MAP OUTPUT}
output=${2:?usage: third-party.sh MAP OUTPUT}

# Prints: the source package|the package that has its copyright file|the terms that we take it on.
describe() {
	case ${1##*/} in
	libc.a | libc_nonshared.a | libm.a | libm-*.a | libmvec.a | libpthread.a)
		echo "glibc|libc6|LGPL-2.1-or-later" ;;
	libgcc.a | libgcc_eh.a) echo "gcc|libgcc-s1|GPL-3.0-or-later WITH GCC-exception-3.1" ;;
	libdw.a | libelf.a) echo "elfutils|libelf-dev|LGPL-3.0-or-later" ;;
	libiberty.a)
		echo "libiberty|libiberty-dev|LGPL-2.1-or-later; its C++ demangler is" \
			"GPL-2.0-or-later with permission to link it into any program" ;;
	libfdt.a) echo "device-tree-compiler|libfdt-dev|BSD-2-Clause" ;;
	libjansson.a) echo "jansson|libjansson-dev|MIT" ;;
	libz.a) echo "zlib|zlib1g-dev|Zlib" ;;
	libzstd.a) echo "libzstd|libzstd-dev|BSD-3-Clause" ;;
	liblzma.a) echo "xz-utils|liblzma-dev|public domain; 0BSD from version 5.6" ;;
	libbz2.a) echo "bzip2|libbz2-dev|bzip2-1.0.6" ;;
	*) echo "${1##*/}|unknown|unknown" ;;
	esac
}

# source_of ARCHIVE NAME COPYRIGHT prints SOURCE=VERSION, or nothing.
source_of() {
	# Where /lib is a link, dpkg may know a file by either name.
	owner=$(dpkg-query -S "$1" "${1#/usr}" 2>/dev/null | sed -n '1s/: .*//p')
	if [ -n "$owner" ]; then
		# A cross compiler's package is made from the source package that it was "built using".
		dpkg-query -W -f '${Built-Using}\n${source:Package} (= ${source:Version})\n' "$owner" |
			tr , '\n' | sed -n "s/^ *\($2[-0-9]*\) (= \(.*\))$/\1=\2/p" | head -n 1
	elif [ -z "${3##/*/usr/share/doc/*}" ]; then
		# A sysroot is only unpacked, so dpkg does not know it.
		zcat "${3%/*}/changelog.Debian.gz" | sed -n '1s/^\([^ ]*\) (\([^)]*\)).*/\1=\2/p'
	fi
}

heading() {
	printf '\n======== %s\n\n' "$*"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
touch "$scratch/list" "$scratch/texts"

# The map names each member that was taken. pmukit's own archives have relative paths.
sed -n 's|^\(/[^(]*\.a\)(.*|\1|p' "$map" | sort -u | while read -r archive; do
	archive=$(realpath "$archive")
	echo "$(describe "$archive")|$archive"
done | sort -u -t '|' -k 1,1 | while IFS='|' read -r name package terms archive; do
	copyright=${archive%/usr/*}/usr/share/doc/$package/copyright
	source=
	if [ -f "$copyright" ]; then
		source=$(source_of "$archive" "$name" "$copyright")
		{ heading "The copyright file of $name" && cat "$copyright"; } >>"$scratch/texts"
	fi
	printf '%s\n    licence: %s\n    source:  %s\n' "$name" "$terms" \
		"${source:-unknown: add its version and licence before you pass this build on}" \
		>>"$scratch/list"
done

# The copyright files only point to these. The LGPL's version 3 is a supplement to the GPL's.
for licence in LGPL-2.1 LGPL-3 GPL-2 GPL-3; do
	[ -f /usr/share/common-licenses/$licence ] || continue
	{ heading $licence && cat /usr/share/common-licenses/$licence; } >>"$scratch/texts"
done

cat - "$scratch/list" "$scratch/texts" >"$output" <<END
The pmukit command holds parts of the libraries below, unchanged. Their copyright notices and
licences follow. pmukit's own code is under the MIT licence, and libpmukit holds none of them.

You may change these libraries, link the command with your versions, and reverse-engineer it to
debug them. lib/pmukit/relink has pmukit's object code, and relink.sh, which links it.

Each "source" is a source package and its exact version, for "apt-get source NAME=VERSION".
Those of a cross build's glibc and gcc, and all of a native build's, are of the distribution that
it was built on; the others are Debian's. Debian's snapshot archive and Ubuntu's Launchpad keep
superseded versions. Whoever passes the command on must offer the LGPL libraries' source with it.

END
