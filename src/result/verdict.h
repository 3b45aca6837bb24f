/* SPDX-License-Identifier: MIT */
/* A status with its reason, before there is a value to attach it to. */
#ifndef PMUKIT_RESULT_VERDICT_H
#define PMUKIT_RESULT_VERDICT_H

#include <pmukit/result.h>

/* Exact when zeroed. */
struct pmk_verdict {
	enum pmk_status status;
	const char *reason_id;
	const char *reason;
};

/* Of two equally bad verdicts, the first stays. */
static inline void pmk_verdict_worsen(struct pmk_verdict *verdict, struct pmk_verdict other)
{
	if (other.status > verdict->status)
		*verdict = other;
}

static inline struct pmk_verdict pmk_verdict_of(const struct pmk_value *value)
{
	return (struct pmk_verdict){ value->status, value->reason_id, value->reason };
}

#endif
