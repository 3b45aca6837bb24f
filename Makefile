# The list of tasks. CMake does the building: see CMakePresets.json.
PREFIX ?= /usr/local
# The distribution's Python, which is the one that sees the packages of scripts/packages.sh.
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 600

LINUX_PRESETS := host aarch64 armv7
FIRMWARE_PRESETS := firmware-aarch64 firmware-armv7
PRESETS := $(LINUX_PRESETS) $(FIRMWARE_PRESETS) unit fuzz

.PHONY: help demo dist test unit fuzz lint format bench install clean $(PRESETS:%=build-%)
.NOTPARALLEL:

help: ## List the tasks
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/  make \1\t\2/p' Makefile | expand -t 18

demo: ## Count a program, in the lab unless this machine has an Arm PMU
	@+scripts/demo.sh

dist: $(LINUX_PRESETS:%=dist-%) $(FIRMWARE_PRESETS:%=dist-%) ## Fill dist/ for this machine and for Arm

test: packages-test unit dist build-fuzz ## Run every test
	$(PYTHON) -m pytest -n $(JOBS) --dist loadfile

unit: packages-test build-unit ## Run the unit tests alone, under ASan and UBSan
	ctest --test-dir build/unit -j $(JOBS) --output-on-failure

fuzz: dist-host build-fuzz ## Run each fuzz target for ten minutes; FUZZ_SECONDS=... changes that
	PMUKIT_FUZZ_SECONDS=$(FUZZ_SECONDS) $(PYTHON) -m pytest -n $(JOBS) -rP tests/fuzz

lint: packages-lint $(PRESETS:%=build-%) ## Check format and style; FILES=... narrows it
	$(PYTHON) scripts/lint.py $(FILES)

format: packages-lint ## Format the C and C++ files
	$(PYTHON) scripts/lint.py --format $(FILES)

bench: packages-bench dist ## Measure costs beside the peers; TOPIC=... picks one
	PYTHONPATH=lab:tests $(PYTHON) -m bench $(TOPIC)

install: build-host dist-aarch64 dist-armv7 dist-firmware-aarch64 ## Install under PREFIX and DESTDIR
	cmake --install build/host --prefix $(PREFIX)
	cmake --install build/host --prefix $(PREFIX) --component guest

clean: ## Remove build/ and dist/
	rm -rf build dist

packages-%:
	@scripts/packages.sh $*

sysroot-%: packages-cross
	@scripts/sysroot.sh $* build/sysroot/$*

build-host build-unit: packages-build
build-fuzz: packages-test
build-aarch64: sysroot-aarch64
build-armv7: sysroot-armv7
$(FIRMWARE_PRESETS:%=build-%): packages-cross

$(PRESETS:%=build-%): build-%:
	@test -f build/$*/build.ninja || cmake --preset $* --log-level=WARNING >/dev/null
	@cmake --build build/$* -j $(JOBS)

dist-firmware-%: build-firmware-%
	@DESTDIR= cmake --install build/firmware-$* --prefix dist/firmware >/dev/null

dist-%: build-%
	@DESTDIR= cmake --install build/$* --prefix dist/$* >/dev/null
