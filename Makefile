PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test notebooks lint install proto

# Try your own pages with `make demo DOCS=path/to/runbooks`.
demo: install
	$(BIN)/python examples/demo.py $(if $(DOCS),"$(DOCS)")

test: install
	$(BIN)/python -m pytest -q

# The variable keeps a kernel that the user installed from taking the place of this environment's.
notebooks: install
	cd notebooks && JUPYTER_PREFER_ENV_PATH=1 ../$(BIN)/jupyter execute --timeout=600 *.ipynb

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "graphmem needs Python 3.11 or later. Name one with PYTHON=.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[all]" --group dev
	$(BIN)/graphmem models pull
	touch $@

# Generated code refuses runtimes older than its generator, so an old generator gets an environment of its own.
proto:
	test -d .tools/protoc || ($(PYTHON) -m venv .tools/protoc && .tools/protoc/bin/pip install --quiet grpcio-tools==1.66.2)
	.tools/protoc/bin/python -m grpc_tools.protoc -Iproto --python_out=. --pyi_out=. \
		--descriptor_set_out=graphmem/v1/described.binpb --include_source_info proto/graphmem/v1/*.proto
