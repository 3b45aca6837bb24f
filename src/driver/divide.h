/* SPDX-License-Identifier: MIT */
/* 64-bit division without the compiler's run-time library, which AArch32 would call for it. */
#ifndef PMUKIT_DRIVER_DIVIDE_H
#define PMUKIT_DRIVER_DIVIDE_H

#include <stdint.h>

/* `divisor` is 1 to 2^63. */
static inline uint64_t pmk_drv_divide(uint64_t dividend, uint64_t divisor)
{
#ifdef __aarch64__
	return dividend / divisor;
#else
	uint64_t remainder = 0;

	/* The dividend's bits leave at the top as the quotient's enter at the bottom. */
	for (int bit = 0; bit < 64; bit++) {
		remainder = remainder << 1 | dividend >> 63;
		dividend <<= 1;
		if (remainder >= divisor) {
			remainder -= divisor;
			dividend |= 1;
		}
	}
	return dividend;
#endif
}

#endif
