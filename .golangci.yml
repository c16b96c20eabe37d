version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
  settings:
    # Each floor imports only from the floors below it. Tests may look up.
    depguard:
      rules:
        vector:
          files: ["${base-path}/vector/**", "!$test"]
          list-mode: lax
          allow: [github.com/volleysql/volley/vector, github.com/volleysql/volley/sqlerr]
          deny: &the-rest
            - pkg: github.com/volleysql/volley
              desc: a floor imports only from the floors below it
        rdd:
          files: ["${base-path}/rdd/**", "!$test"]
          list-mode: lax
          allow: [github.com/volleysql/volley/vector, github.com/volleysql/volley/sqlerr]
          deny: *the-rest
        storage:
          files: ["${base-path}/storage/**", "!$test"]
          list-mode: lax
          allow: [github.com/volleysql/volley/vector, github.com/volleysql/volley/sqlerr, github.com/volleysql/volley/storage]
          deny: *the-rest
        exec:
          files: ["${base-path}/exec/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/volleysql/volley/vector
            - github.com/volleysql/volley/sqlerr
            - github.com/volleysql/volley/storage
            - github.com/volleysql/volley/rdd
            - github.com/volleysql/volley/exec
            - github.com/volleysql/volley/sql/spelling
          deny: *the-rest
        scheduler:
          files: ["${base-path}/scheduler/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/volleysql/volley/vector
            - github.com/volleysql/volley/sqlerr
            - github.com/volleysql/volley/storage
            - github.com/volleysql/volley/rdd
            - github.com/volleysql/volley/scheduler
          deny: *the-rest
        sql:
          files: ["${base-path}/sql/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/volleysql/volley/vector
            - github.com/volleysql/volley/storage
            - github.com/volleysql/volley/exec
            - github.com/volleysql/volley/sql
          deny: *the-rest
        planner:
          files: ["${base-path}/planner/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/volleysql/volley/vector
            - github.com/volleysql/volley/sqlerr
            - github.com/volleysql/volley/storage
            - github.com/volleysql/volley/rdd
            - github.com/volleysql/volley/exec
            - github.com/volleysql/volley/sql/plan
            - github.com/volleysql/volley/planner
          deny: *the-rest
        root:
          files: ["${base-path}/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/volleysql/volley/repl
            - pkg: github.com/volleysql/volley/server
            - pkg: github.com/volleysql/volley/benchmarks
        parser:
          files: ["!${base-path}/sql/**"]
          list-mode: lax
          deny:
            - pkg: github.com/pingcap/tidb
              desc: TiDB's syntax tree never leaves sql/
formatters:
  enable:
    - gofmt
