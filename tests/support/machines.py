"""Made-up /sys trees, for machines that the lab cannot stage."""


def machine(root, *clusters):
    """One CPU for each (MIDR, name of its PMU, events in sysfs)."""
    files = {"sys/devices/system/cpu/online": f"0-{len(clusters) - 1}"}
    for cpu, (midr, name, events) in enumerate(clusters):
        pmu = f"sys/bus/event_source/devices/{name}"
        files |= {f"sys/devices/system/cpu/cpu{cpu}/regs/identification/midr_el1": hex(midr),
                  f"{pmu}/type": 8 + cpu, f"{pmu}/cpus": cpu}
        if name.startswith("armv7"):
            files[f"{pmu}/format/event"] = "config:0-7"
        else:
            files |= {f"{pmu}/format/event": "config:0-15", f"{pmu}/format/long": "config1:0"}
        files |= {f"{pmu}/events/{event}": f"event={code:#06x}" for event, code in events.items()}
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(f"{text}\n")
    return root
