version: "2"
run:
  build-tags: [browser, jupyter, peers, postgres, smalldisk, wikis]
linters:
  enable: [bodyclose, depguard, errorlint, forbidigo, lll, misspell, nolintlint, revive, rowserrcheck, sqlclosecheck, unconvert, unparam]
  settings:
    errcheck:
      # After a commit, or on a transaction that only reads, its error says nothing.
      exclude-functions: [(*database/sql.Tx).Rollback]
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: ^(analysis\.Need.*|engine\.Session\.Results)$, msg: an output is drawn from report.Build }
    lll:
      line-length: 140
    # The direction of imports. docs/architecture.md gives the reasons.
    depguard:
      rules:
        metrics:
          files: ["**/metrics/**"]
          deny:
            - { pkg: github.com/roclab/roclab/internal, desc: metrics is a library }
            - &templates { pkg: github.com/roclab/roclab/templates, desc: only handlers draw }
            - &handlers { pkg: github.com/roclab/roclab/handlers, desc: only web routes }
            - &echo { pkg: github.com/labstack/echo, desc: only handlers and web speak HTTP }
        internal:
          files: ["**/internal/**"]
          deny: [*templates, *handlers, *echo]
        data:
          files: ["**/internal/{table,formats,roles,intake,dataset,store}/**", "!$test"]
          deny:
            - { pkg: github.com/roclab/roclab/internal/analysis, desc: data knows nothing of results }
            - &engine { pkg: github.com/roclab/roclab/internal/engine, desc: only handlers and commands start work }
            - &report { pkg: github.com/roclab/roclab/internal/report, desc: words come after the results }
        analysis:
          files: ["**/internal/analysis/**", "!$test"]
          deny: [*engine, *report]
        engine:
          files: ["**/internal/engine/**", "!$test"]
          deny: [*report]
        report:
          files: ["**/internal/report/**", "!$test"]
          deny:
            - *engine
            - &dataset { pkg: github.com/roclab/roclab/internal/dataset, desc: "it is given results, never rows" }
            - &store { pkg: github.com/roclab/roclab/internal/store, desc: "it is given results, never rows" }
        outputs:
          files: ["**/{cmd,handlers,web}/**", "!$test"]
          deny:
            - { pkg: github.com/roclab/roclab/internal/analysis, desc: an output is drawn from report.Build }
        templates:
          files: ["**/templates/**", "!$test"]
          deny:
            - *engine
            - *dataset
            - *store
            - *handlers
            - *echo
            - { pkg: github.com/roclab/roclab/internal/table, desc: "it is given results, never rows" }
            - { pkg: github.com/roclab/roclab/internal/intake, desc: "it is given results, never rows" }
            - { pkg: github.com/roclab/roclab/internal/samples, desc: "it is given results, never rows" }
  exclusions:
    presets: [std-error-handling]
    # Compiled templates are checked too, but only for their imports.
    generated: disable
    rules:
      - path: _templ\.go$
        linters: [errcheck, govet, ineffassign, lll, misspell, revive, staticcheck, unconvert, unparam, unused]
      - path: ^internal/(analysis|engine|report)/
        linters: [forbidigo]
      # A struct's tag cannot be split, and a test's input reads best as it is written.
      - source: "`"
        linters: [lll]
formatters:
  enable: [gofmt, goimports]
  exclusions:
    paths: [_templ\.go$]
