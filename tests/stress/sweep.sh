#!/bin/sh
# sweep.sh LIMIT FIRST STEP LAST COMMAND: runs COMMAND with no limit, and then with each value.
# In COMMAND, `limited PROGRAM...` is what gets the limit. LIMIT is one of prlimit's, or:
#   allocation   the allocation of that number fails
#   allocations  it and all later ones fail
# For these two, STEP is worked out so as to spread at most LAST runs over all allocations.
# PROGRAM then runs under the command in $UNDER, if that is set, whose allocations do not fail.
# Values of `as` are counted from the least with which the program starts.
limit=$1
value=$2
step=$3
last=$4
command=$5

# shellcheck disable=SC2317,SC2086
limited() {
	program=$1
	shift
	case $limit:$setting in
	allocation*:none) STARVE=count $UNDER "starved_$program" "$@" ;;
	allocation:*) STARVE=$setting $UNDER "starved_$program" "$@" ;;
	allocations:*) STARVE=$setting+ $UNDER "starved_$program" "$@" ;;
	*:none) "$program" "$@" ;;
	*) prlimit "--$limit=$setting" "$program" "$@" ;;
	esac
}

# Fields end with the ASCII unit separator, and runs with the record separator.
try() {
	setting=$1
	printf '%s\037' "$setting"
	{ eval "$command"; } 2>sweep.err
	printf '\037%s\037' $?
	[ ! -s sweep.err ] || cat sweep.err
	printf '\036'
}

try none
case $limit in
allocation*)
	count=$(sed -n 's/^allocations: //p' sweep.err)
	step=$((count / last + 1))
	last=$count
	;;
as)
	# With no arguments, a status above 2 means that the program did not get to start.
	name=${command#limited }
	floor=0
	until prlimit "--as=$floor" "${name%% *}" >/dev/null 2>&1 || [ $? -le 2 ]; do
		floor=$((floor + 65536))
	done 2>/dev/null
	value=$((floor + value))
	last=$((floor + last))
	;;
esac
while [ "$value" -le "$last" ]; do
	try "$value"
	value=$((value + step))
done
