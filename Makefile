# A thin front for CMake and the scripts in tools/. docs/development.md explains each target.

BUILD := build
VENV := $(BUILD)/venv
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
export ORT_DISABLE_TELEMETRY := 1

# $(call build,FOLDER,OPTIONS)
build = cmake -S . -B $(1) -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF $(2) >/dev/null && \
	cmake --build $(1) -j $(JOBS)
CHECKED := -DINFERLAP_TESTS=ON -DINFERLAP_WERROR=ON

.PHONY: all demo setup setup-full test-builds lint format check test test-full windows macos arm gpu-kit test-gpu fuzz bench clean
.NOTPARALLEL:

all:
	@$(call build,$(BUILD))

demo:
	@tools/setup.sh demo
	@$(MAKE) all
	@$(VENV)/bin/python tools/demo.py

setup:
	@tools/setup.sh test

test-builds: setup
	@$(call build,$(BUILD),$(CHECKED))
	@$(call build,$(BUILD)/sanitized,$(CHECKED) -DINFERLAP_SANITIZE=ON)

lint: test-builds
	@tools/lint.sh

format: test-builds
	@tools/lint.sh --fix
	@$(BUILD)/write_schema >schema/result.schema.json
	@$(BUILD)/inferlap generate markdown >docs/reference/commands.md

# Many tests wait on a pause or a timeout, so more run at once than there are cores.
PYTEST = $(VENV)/bin/pytest -n $$((2 * $(JOBS))) --dist worksteal
TESTS := tests/cli tests/stats tests/abi tests/tools

check: test-builds
	@tools/lint.sh --changed
	cd $(BUILD) && ctest --output-on-failure -j $(JOBS) -E coverage
	$(VENV)/bin/pytest -n $(JOBS) -m 'quick and not long' $(TESTS)

test: lint
	cd $(BUILD)/sanitized && ctest --output-on-failure -j $(JOBS) -E coverage
ifeq ($(shell uname),Darwin) # the others read /proc, and replace the worker's clock through LD_PRELOAD
	PYTHONPATH=python $(VENV)/bin/python -m unittest discover -s tests/portable
else
	$(PYTEST) -m 'not long' $(TESTS)
endif

# For other systems, on Debian. Each leaves an installed tree in build/SYSTEM.
windows macos arm:
	@tools/setup.sh $@
	@$(call build,$(BUILD)/cross/$@/inferlap,-G Ninja --no-warn-unused-cli $(CHECKED) \
		-DCMAKE_TOOLCHAIN_FILE=cmake/toolchains/$@.cmake) -- --quiet
	@rm -rf $(BUILD)/$@ && cmake --install $(BUILD)/cross/$@/inferlap --prefix $(BUILD)/$@ >/dev/null

setup-full:
	@tools/setup.sh full

test-full: test-builds setup-full windows macos arm
	@tools/lint.sh --tidy
	cd $(BUILD)/sanitized && ctest --output-on-failure -j $(JOBS) -R coverage
	$(PYTEST) -m long $(TESTS)
	$(VENV)/bin/pytest -n $(JOBS) --dist loadfile tests/full

# All that test-gpu needs, in one folder that can be carried to another machine.
KIT := $(BUILD)/gpu
NVIDIA_SMI ?= nvidia-smi
gpu-kit:
	@tools/setup.sh gpu
	@$(call build,$(BUILD)/bundled,-DINFERLAP_BUNDLE=ON)
	@cmake --install $(BUILD)/bundled --prefix $(KIT) --strip >/dev/null
	@PATH=$$PATH:$(BUILD)/conda/nvcc/bin nvcc -O2 -shared -arch=all-major -Iinclude \
		-Xcompiler -fPIC,-Wall,-Werror tests/gpu/kernels.cu -o $(KIT)/kernels.so
	@PYTHONPATH=tests $(VENV)/bin/python tests/gpu/make_models.py $(KIT)

# A kit that was carried here, without the tree that it was built in, is used as it is.
test-gpu:
	@[ -d $(KIT) ] && [ ! -d $(BUILD)/bundled ] || $(MAKE) gpu-kit
	@$(NVIDIA_SMI) -L || { echo "error: $(KIT) is built, but there is no NVIDIA GPU to test on." >&2; exit 1; }
	python3 -m unittest discover -v -s tests/gpu $(GPU_TESTS)

FUZZ_TARGETS ?= result onnx suite strings protocol proto npy npz gguf ort requests history
FUZZ_SECONDS ?= 300
fuzz:
	@tools/setup.sh fuzz
	@$(call build,$(BUILD)/fuzz,$(CHECKED) -DINFERLAP_SANITIZE=ON -DINFERLAP_FUZZ=ON \
		-DCMAKE_C_COMPILER=clang) --target libfuzzer
	@$(VENV)/bin/python tests/fuzz_seeds.py $(BUILD)/fuzz/corpus
	@printf '%s\n' $(FUZZ_TARGETS) | xargs -P $(JOBS) -n 1 tools/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS)

# One after another, on a machine with nothing else to do. A missed target fails, at the end.
BENCHMARKS ?= verdicts busy limits traffic queueing tuning overhead sensors growth against_llama_bench \
	against_vendors against_load_tools dispatch_fit phases render output_threshold history
bench: test-builds
	@tools/setup.sh bench
	@missed=; for name in $(BENCHMARKS); do \
		echo "== $$name"; $(VENV)/bin/python bench/$$name.py || missed="$$missed $$name"; \
	done; [ -z "$$missed" ] || { echo "Missed a target:$$missed"; exit 1; }

clean:
	rm -rf $(BUILD)
