GOLANGCI := .tools/golangci-lint

.PHONY: run test test-all lint generate bench fuzz browser wheel release test-python

run:
	go run ./cmd/roclab

# The tests, Chromium's too. It installs what they need.
# -count=1, because the test cache cannot see that e2e builds the binary.
test: browser
	go test -count=1 -tags browser -skip '_Long$$|/Firefox' -timeout 30m ./...

# Those, and the wide matrices, the long simulations and Firefox.
test-all: browser
	@.ci/install firefox
	go test -count=1 -tags browser -timeout 60m ./...

lint: node_modules $(GOLANGCI)
	$(GOLANGCI) run
	npx biome ci --error-on-warnings
	npx tsc

# Run this after editing a .templ file or the parameters, or changing a dependency.
generate:
	go tool templ fmt templates
	go tool templ generate
	go run ./internal/gatherlicences
	go run ./internal/pythonoptions

# This platform's wheel, in dist.
wheel:
	go run ./internal/release

# Wheels and archives for every platform, in dist.
release:
	go run ./internal/release -all

# Lints the Python, and tests the wheel as it is installed. It installs what that needs.
test-python: browser wheel
	.ci/python

# docs/performance.md says what each benchmark measures, and what the peers need.
BENCH ?= Eval|Clusters|Upload|Filter|Inquiry|Summaries|Drag|Hall|Paint|Limits|Tenfold|Saving|Crowd|History|CostlyLinks|Columns
bench: browser
	go test -tags browser -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 30m ./e2e ./web

FUZZTIME ?= 2m
fuzz:
	git grep -Eo '^func Fuzz[A-Za-z]+' | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz $$target -fuzzminimizetime 10x -fuzztime $(FUZZTIME) ./$$(dirname $$file) </dev/null || exit; \
	done

browser: node_modules
	@.ci/install browser

node_modules: package-lock.json
	@.ci/install npm
	npm ci --no-audit --no-fund
	@touch $@

$(GOLANGCI):
	GOBIN='$(CURDIR)/.tools' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
