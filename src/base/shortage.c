/* SPDX-License-Identifier: MIT */
/* Whether descriptors or memory ran out. */
#include "base/shortage.h"

#include "base/error.h"

static _Thread_local int noted;

int pmk_note_shortage(int error)
{
	error = pmk_negative(error);
	if (error == -EMFILE || error == -ENFILE || error == -ENOMEM)
		noted = error;
	return error;
}

int pmk_shortage(void)
{
	if (noted == -EMFILE)
		return pmk_fail(noted, "too many open files; raise ulimit -n");
	if (noted == -ENFILE)
		return pmk_fail(noted, "too many open files in the system; raise fs.file-max");
	return noted ? pmk_out_of_memory() : 0;
}

int pmk_shortage_begin(void)
{
	int outer = noted;

	noted = 0;
	return outer;
}

int pmk_shortage_end(int outer)
{
	int error = pmk_shortage();

	noted = outer;
	return error;
}
