# Building and testing need only Go: the Python tests run where they can. `make lint` also
# needs golangci-lint, ruff and mypy, and `make generate` protoc 3.21.

PACKAGER := python3 client/python/backend/truthscore_build.py
# With no Python this is empty, and the program reports what Go recorded of the module.
VERSION ?= $(shell $(PACKAGER) version 2>/dev/null)

# grpcnotrace drops gRPC's unused debug pages, and so shortens every start.
BUILD = CGO_ENABLED=0 go build -trimpath -tags grpcnotrace \
	-ldflags '-s -w -X github.com/truthscore/truthscore/internal/cli.release=$(VERSION)'
BUF := $(shell command -v buf || echo go tool -modfile=tools/go.mod buf)

.PHONY: build test test-arm64 race fuzz soak parity bench lint generate wheel dist clean

build:
	$(BUILD) -o truthscore .

test:
	go test ./...
	client/python/test.sh

# The concurrent parts and the short soak under the race detector, less the bulkiest cases.
race:
	go test -race -skip 'TestEdgeCases|Rounds$$|TestEveryCutoff|TestNoMessageNears|TestManyTaxa' ./client ./server ./internal/format/blocks ./internal/files/store ./internal/confine/worker
	go test -race -run 'TestSoak|TestTwoServers|TestReplicas|TestSIGTERM' ./internal/testkit/systemtest

# Go fuses multiply-adds on arm64, so this shows that scores keep their bits there. The
# seccomp filter has other system call numbers there too.
test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 ./internal/variant/minos ./internal/variant/ga4gh ./internal/taxonomy/taxon
	GOARCH=arm64 go test -exec qemu-aarch64 -run TestTheFilter ./internal/confine/sandbox

FUZZTIME ?= 1m
fuzz:
	grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=' ' read -r place target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) "$${place%/*}" || exit; done

soak:
	TRUTHSCORE_TEST_SOAK_JOBS=100000 go test -count=1 -timeout 2h -v -run 'TestSoak|TestLimitsOnCounts' ./internal/testkit/systemtest

# Compares the native engine with real hap.py; docs/parity.md lists the variables.
parity:
	@test -n "$(TRUTHSCORE_TEST_HAPPY)$(TRUTHSCORE_TEST_ANSWERS)" || { echo "set TRUTHSCORE_TEST_HAPPY to a hap.py executable" >&2; exit 2; }
	go test -count=1 -timeout 0 -v ./internal/testkit/parity

# `go run ./bench --help` lists what BENCH may hold, such as the peers to time.
bench: build
	go run ./bench $(BENCH)

lint:
	golangci-lint run
	$(BUF) lint
	go mod tidy -diff
	GOOS=windows go build ./client
	ruff check && ruff format --check
	cd client/python && mypy

generate:
	$(BUF) generate
	client/python/generate.sh client/python/src

# A wheel and a program for Linux and macOS on both processors, or for PLATFORMS=linux-amd64.
wheel:
	rm -rf dist
	$(PACKAGER) wheel dist $(PLATFORMS)

dist: wheel
	$(PACKAGER) sdist dist
	cd dist && shasum -a 256 truthscore-* > SHA256SUMS

clean:
	rm -rf truthscore dist .build
