/* SPDX-License-Identifier: MIT */
/* The tests of one CPU that only the doctor runs, on top of the library's probes. */
#include "doctor/exam.h"

#include "base/util.h"
#include "perf/loop.h"
#include "perf/syscall.h"

#include <pmukit/pmu.h>

#include <unistd.h>

#ifdef __aarch64__
#include "arch/sysreg.h"
#endif

enum {
	TRIES = 4
};

/* An interrupt can only add to a count, where the PMU cannot filter: so the least is the truest. */
static void count_known_loop(const struct pmk_pmu *pmu, struct pmk_cpu_exam *exam)
{
	struct perf_event_attr attr = pmk_probe_event(pmu, &exam->probe, PMK_EVENT_INST_RETIRED);
	int fd = pmk_perf_open(&attr, 0, -1, -1);
	uint64_t least = INT_MAX;
	struct pmk_reading before, after;

	if (fd < 0)
		return;
	for (int i = 0; i < TRIES && pmk_perf_read(fd, &before, sizeof(before)) == 0; i++) {
		pmk_run_instructions(PMK_EXAM_LOOP);
		if (pmk_perf_read(fd, &after, sizeof(after)))
			break;
		least = PMK_MIN(least, after.value - before.value);
		exam->has_loop_count = true;
		exam->loop_count = (int)least;
	}
	close(fd);
}

void pmk_examine_counters(const struct pmk_pmu *pmu, struct pmk_cpu_exam *exam)
{
	struct pmk_probe *probe = &exam->probe;

	pmk_probe_here(pmu,
		       PMK_PROBE_BASICS | PMK_PROBE_LONG | PMK_PROBE_FREE |
			       PMK_PROBE_CYCLE_OVERFLOW | PMK_PROBE_EVENT_OVERFLOW,
		       probe);
	exam->outcome = probe->error ? PMK_EXAM_REFUSED : PMK_EXAM_RAN;
	if (probe->events_advance == PMK_YES)
		count_known_loop(pmu, exam);
}

#ifdef __aarch64__

static uint32_t read_counter(uint32_t counter)
{
#define CASE(n) \
	case n: \
		return (uint32_t)pmk_sysreg_read(PMK_PMEVCNTR(n));

	pmk_isb();
	switch (counter) {
		PMK_FOR_EACH_EVENT_COUNTER(CASE)
	default:
		return (uint32_t)pmk_sysreg_read(PMK_PMCCNTR);
	}
}

/* A count from the register must lie between two from the kernel. Low halves suffice for that. */
static enum pmk_register_reads compare_reads(int fd,
					     const volatile struct perf_event_mmap_page *page)
{
	for (int i = 0; i < TRIES; i++) {
		struct pmk_reading before, after;
		uint32_t lock, index, count;

		if (pmk_perf_read(fd, &before, sizeof(before)))
			break;
		pmk_run_instructions(PMK_EXAM_LOOP / 10);
		lock = page->lock;
		index = page->index;
		if (!page->cap_user_rdpmc || !index)
			return PMK_READS_NOT_OFFERED;
		count = (uint32_t)page->offset + read_counter(index - 1) - (uint32_t)before.value;
		if (page->lock != lock || pmk_perf_read(fd, &after, sizeof(after)))
			continue;
		return count && count <= after.value - before.value ? PMK_READS_WORK
								    : PMK_READS_WRONG;
	}
	return PMK_READS_UNKNOWN;
}

enum pmk_register_reads pmk_examine_registers(const struct pmk_pmu *pmu,
					      const struct pmk_probe *probe)
{
	struct perf_event_attr attr = pmk_probe_event(pmu, probe, pmk_pmu_cycles_code(pmu));
	enum pmk_register_reads reads = PMK_READS_UNKNOWN;
	struct perf_event_mmap_page *page;
	struct pmk_format readable;
	int fd;

	if (!pmk_pmu_format(pmu, "rdpmc", &readable))
		return PMK_READS_NOT_OFFERED;
	attr.config1 = readable.mask;
	fd = pmk_perf_open(&attr, 0, -1, -1);
	if (fd < 0)
		return reads;
	page = pmk_perf_map(fd, 0);
	if (page)
		reads = compare_reads(fd, page);
	pmk_perf_unmap(page, 0);
	close(fd);
	return reads;
}

#else

/* Linux offers register reads to 64-bit programs alone. */
enum pmk_register_reads pmk_examine_registers(const struct pmk_pmu *pmu __attribute__((unused)),
					      const struct pmk_probe *probe __attribute__((unused)))
{
	return PMK_READS_NOT_OFFERED;
}

#endif
