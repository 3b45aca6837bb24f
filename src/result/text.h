/* SPDX-License-Identifier: MIT */
/* Values as people read them: shared by the region report and the command's tables. */
#ifndef PMUKIT_RESULT_TEXT_H
#define PMUKIT_RESULT_TEXT_H

#include "base/table.h"
#include "base/text.h"

#include <pmukit/result.h>

/* A count of this value, scaled and with its unit; "-" if the value has none. */
struct pmk_word pmk_amount_text(const struct pmk_value *value, uint64_t count);

enum pmk_style pmk_status_style(enum pmk_status status);

/* One cell: empty if exact, else the status and, where it helps, the coverage. */
void pmk_table_status(struct pmk_table *table, const struct pmk_value *value);

/* One cell: "= event", the real event of a value or a share, unless `name` says it already. */
void pmk_table_real_event(struct pmk_table *table, const char *name, const struct pmk_value *value);

/* The table of regions, if there are any. */
int pmk_print_regions(const struct pmk_result *result, FILE *stream, bool colour);

/* Each reason, note and warning of the result once, under the events that it concerns. */
int pmk_print_reasons(const struct pmk_result *result, FILE *stream, bool colour);

#endif
