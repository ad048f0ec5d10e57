version: "2"
run:
  build-tags: [browser, peers, postgres, wikis]
linters:
  enable: [bodyclose, errorlint, misspell, nolintlint, revive, rowserrcheck, sqlclosecheck, unconvert, unparam]
  settings:
    errcheck:
      # After a commit, or on a transaction that only reads, its error says nothing.
      exclude-functions: [(*database/sql.Tx).Rollback]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
