/* SPDX-License-Identifier: MIT */
/* The kinds of finding, what each does to the verdicts, and the order of the checks. */
#include "doctor/checks.h"

#include "base/util.h"
#include "doctor/surroundings.h"

#include <assert.h>
#include <string.h>

const char *const pmk_capability_names[PMK_CAPABILITIES] = { "counting", "long_counting",
							     "sampling", "user_reads" };
const char *const pmk_health_names[] = { "unknown", "ok", "degraded", "broken" };
const char *const pmk_severity_names[] = { "error", "warning", "info" };

/* `harm` has a letter for each capability: Broken, Degraded or untouched. */
static const struct kind {
	const char *id, *layer, *harm, *summary;
} kinds[] = {
	{ "kernel-config", "kernel", "BBBB", "the kernel was built without the PMU's driver" },
	{ "platform-device-missing", "kernel", "BBBB", "nothing describes the PMU to the kernel" },
	{ "dt-node-missing", "device tree", "BBBB", "the device tree has no PMU node" },
	{ "dt-node-disabled", "device tree", "BBBB", "a PMU node is disabled" },
	{ "dt-node-misplaced", "device tree", "BBBB", "a PMU node is where Linux does not look" },
	{ "dt-compatible-unknown", "device tree", "BBBB", "no driver knows a PMU node" },
	{ "dt-irq-invalid", "device tree", "BBBB", "the driver refuses a PMU node's interrupts" },
	{ "acpi-no-irq", "ACPI", "-DB-", "ACPI gives the PMU no interrupt" },
	{ "pmu-not-exposed", "hypervisor", "BBBB", "the PMU is hidden from this kernel" },
	{ "core-has-no-pmu", "hardware", "BBBB", "the core has no PMU" },
	{ "cpus-uncovered", "firmware", "DDDD", "some CPUs have no PMU" },
	{ "mixed-cores-one-pmu", "device tree", "D---", "one PMU spans different cores" },
	{ "irq-missing", "firmware", "-DB-", "the PMU has no overflow interrupt" },
	{ "irq-not-firing", "firmware", "-DB-", "the overflow interrupt does not arrive" },
	{ "overflow-late", "hardware", "--D-", "overflows interrupt late" },
	{ "chain-broken", "hardware", "-D--", "`long` events lose their upper half" },
	{ "counters-stuck", "hypervisor", "BBBB", "the counters stand still" },
	{ "count-wrong", "hardware", "DD--", "a loop of known length is miscounted" },
	{ "no-event-counters", "hypervisor", "D-D-", "only cycles can be counted" },
	{ "counters-busy", "other programs", "B-B-", "others hold counters" },
	{ "permission", "policy", "BBBB", "the kernel limits what this user may count" },
	{ "seccomp", "policy", "BBBB", "a seccomp filter blocks perf_event_open" },
	{ "user-access-off", "policy", "---D", "each read takes a system call" },
	{ "user-reads-broken", "hypervisor", "---B", "the counter registers cannot be read" },
};

static_assert(PMK_ARRAY_SIZE(kinds) <= PMK_MAX_FINDINGS, "each may be found");

void pmk_rate(struct pmk_diagnosis *diagnosis, enum pmk_capability capability,
	      enum pmk_health health, const char *detail)
{
	if (health > diagnosis->verdicts[capability].health)
		diagnosis->verdicts[capability] = (struct pmk_capability_verdict){ health, detail };
}

struct pmk_finding *pmk_finding_with(struct pmk_diagnosis *diagnosis, const char *id)
{
	for (size_t i = 0; i < diagnosis->finding_count; i++)
		if (strcmp(diagnosis->findings[i].id, id) == 0)
			return &diagnosis->findings[i];
	return NULL;
}

void pmk_pair_findings(struct pmk_diagnosis *diagnosis, const char *id, const char *other_id)
{
	struct pmk_finding *first = pmk_finding_with(diagnosis, id);
	struct pmk_finding *second = pmk_finding_with(diagnosis, other_id);

	if (first && second) {
		first->alternative = second->id;
		second->alternative = first->id;
	}
}

static enum pmk_severity do_harm(struct pmk_diagnosis *diagnosis, const struct kind *kind,
				 enum pmk_extent extent)
{
	bool breaks = extent == PMK_EXTENT_WHOLE && strchr(kind->harm, 'B');

	for (int i = 0; i < PMK_CAPABILITIES && extent <= PMK_EXTENT_PART; i++)
		if (kind->harm[i] != '-')
			pmk_rate(diagnosis, i,
				 breaks && kind->harm[i] == 'B' ? PMK_HEALTH_BROKEN
								: PMK_HEALTH_DEGRADED,
				 kind->summary);
	/* Reads by system call are every kernel's default: slower, but no fault. */
	if (extent == PMK_EXTENT_NOTE || strcmp(kind->harm, "---D") == 0)
		return PMK_SEVERITY_INFO;
	return breaks ? PMK_SEVERITY_ERROR : PMK_SEVERITY_WARNING;
}

struct pmk_finding *pmk_add_finding(struct pmk_diagnosis *diagnosis, const char *id,
				    enum pmk_extent extent, const char *evidence, const char *fix)
{
	struct pmk_finding *finding = pmk_finding_with(diagnosis, id);
	const struct kind *kind = kinds;
	enum pmk_severity severity;

	while (kind < kinds + PMK_ARRAY_SIZE(kinds) - 1 && strcmp(kind->id, id) != 0)
		kind++;
	assert(strcmp(kind->id, id) == 0);
	severity = do_harm(diagnosis, kind, extent);
	if (finding && finding->severity <= severity)
		return finding;
	if (!finding)
		finding = &diagnosis->findings[diagnosis->finding_count++];
	*finding = (struct pmk_finding){ .id = kind->id,
					 .severity = severity,
					 .layer = kind->layer,
					 .summary = kind->summary,
					 .evidence = evidence,
					 .fix = fix };
	return finding;
}

const char *pmk_name_cpus(struct pmk_diagnosis *diagnosis, const struct pmk_cpuset *cpus)
{
	return pmk_say(diagnosis, "CPU %s", pmk_cpuset_format(&diagnosis->arena, cpus));
}

const char *pmk_with_log(struct pmk_diagnosis *diagnosis, const char *text, const char *words)
{
	const char *line = pmk_log_line(&diagnosis->arena, diagnosis->evidence->log, words);

	return line ? pmk_say(diagnosis, "%s The kernel logged \"%s\".", text, line) : text;
}

/* By insertion, which keeps equals in the order of the layers. */
static void put_gravest_first(struct pmk_diagnosis *diagnosis)
{
	struct pmk_finding *findings = diagnosis->findings;

	for (size_t i = 1; i < diagnosis->finding_count; i++) {
		struct pmk_finding moved = findings[i];
		size_t to = i;

		for (; to && findings[to - 1].severity > moved.severity; to--)
			findings[to] = findings[to - 1];
		findings[to] = moved;
	}
}

static void check_running_kernel(struct pmk_diagnosis *diagnosis)
{
	if (diagnosis->evidence->machine.core_pmu_count) {
		pmk_check_clusters(diagnosis);
		pmk_check_counters(diagnosis);
	} else {
		pmk_check_no_pmu(diagnosis);
	}
	pmk_check_access(diagnosis);
}

int pmk_diagnose(const struct pmk_evidence *evidence, struct pmk_diagnosis *diagnosis)
{
	diagnosis->evidence = evidence;
	/* A copy with no PMU files says nothing of what its kernel made of the tree. */
	if (evidence->exam.has_run || evidence->machine.pmu_count) {
		check_running_kernel(diagnosis);
	} else {
		pmk_check_config(diagnosis);
		pmk_check_tree(diagnosis);
		pmk_check_described_interrupts(diagnosis);
		pmk_check_access(diagnosis);
	}
	pmk_check_tests(diagnosis);
	put_gravest_first(diagnosis);
	return pmk_arena_check(&diagnosis->arena);
}
