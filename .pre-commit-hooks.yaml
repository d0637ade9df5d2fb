- id: kendex-copilot
  name: kendex-copilot check
  description: Finds what the GitHub Copilot CLI would drop or misread. The first run builds the program with Rust.
  language: node
  entry: kendex-copilot check
  require_serial: true
  files: &files_of_copilot |
    (?xi)
    (^|/)\.(github|claude|agents|copilot)/(?!workflows/|ISSUE_TEMPLATE/).*\.(md|json)$
    | (^|/)(agents|commands|instructions)/.*\.md$
    | (^|/)(AGENTS|CLAUDE|GEMINI|SKILL|copilot-instructions)\.md$
    | \.(agent|instructions)\.md$
    | (^|/)(\.?mcp|mcp-config|\.?lsp|lsp-config|hooks|plugin|marketplace)\.json$
  # A file that is named counts as no sample, so those of templates and fixtures must not be named.
  exclude: &samples |
    (?xi)
    ^((?!\.|(agents|commands|instructions|skills)/)[^/]+/)*
    (?!\.)([^/]*[-_.])?(archived?|backup|demo|doc|example|fixture|sample|scaffold|template|test|testdata|third.party|vendor)s?_*/

- id: kendex-copilot-installed
  name: kendex-copilot check
  description: The same check, by the `kendex-copilot` that is already on your PATH.
  language: system
  entry: kendex-copilot check
  require_serial: true
  files: *files_of_copilot
  exclude: *samples
