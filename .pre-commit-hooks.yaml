# The patterns leave out what the go command does: vendor, testdata, _* and .*.
- id: hotlint
  name: hotlint
  description: Report golangci-lint's findings on the lines that the commit changes.
  entry: hotlint check --allow-excluded --new-from-rev HEAD
  language: golang
  types: [go]
  exclude: (^|/)(vendor/|testdata/|[_.])
  require_serial: true
- id: hotlint-fix
  name: hotlint fix
  description: Format the committed files, apply safe fixes and report what remains in them.
  entry: hotlint fix --allow-excluded
  language: golang
  types: [go]
  exclude: (^|/)(vendor/|testdata/|[_.])
  require_serial: true
- id: hotlint-full
  name: hotlint, on all code
  description: Report all findings in the repository, and write nothing. This is the hook for CI.
  entry: hotlint check
  language: golang
  types: [go]
  pass_filenames: false
- id: hotlint-fmt
  name: hotlint fmt
  description: Format the committed files, whatever their build constraints.
  entry: hotlint fmt
  language: golang
  types: [go]
  exclude: (^|/)(vendor/|testdata/|node_modules/|\.)
  require_serial: true
- id: hotlint-config-verify
  name: hotlint config verify
  description: Check golangci-lint's config against its schema.
  entry: hotlint config verify
  language: golang
  files: ^\.golangci\.(ya?ml|toml|json)$
  pass_filenames: false
