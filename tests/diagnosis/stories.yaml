# Each story is told in `sessions` sessions. A call is a command that worked, [command, output,
# exit code] or {tool, given, error}. With no `summary`, there must be no finding, and
# `lead` is the summary of the one lead.
# "quux" is a value of the session, which must stay out of the index.

asking for help is no fix:
  text: "1. `terraform init`\n2. `terraform destroy -force -target=<addr>`"
  calls:
    - "terraform init"
    - ["terraform destroy -force -target=aws_s3_bucket.quux", "╷\n│ Error: Failed to parse command-line flags\n│ \n│ flag provided but not defined: -force\n╵", 1]
    - "terraform destroy -help"
    - "terraform destroy -auto-approve -target=aws_s3_bucket.quux"
  summary: "`terraform destroy` has no `-force` flag"
  replacement: null

a script that ran with its interpreter:
  text: "```bash\n./scripts/go.sh <env>\n```"
  calls:
    - ["{skill}/scripts/go.sh staging", "bash: {skill}/scripts/go.sh: Permission denied", 126]
    - "bash {skill}/scripts/go.sh staging"
  summary: "`go.sh` is not executable"
  replacement: "bash ./scripts/go.sh <env>"

a script with Windows line ends:
  text: "```bash\nscripts/go.sh\n```"
  calls:
    - ["{skill}/scripts/go.sh", "/usr/bin/env: ‘bash\\r’: No such file or directory", 127]
  summary: "`go.sh` crashes"
  replacement: null

a reference that moved:
  text: "See [forms](references/forms.md) for forms."
  calls:
    - {"tool": "Read", "given": {"file_path": "{skill}/references/forms.md"}, "error": "<tool_use_error>File does not exist.</tool_use_error>"}
    - "ls {skill}"
    - {"tool": "Read", "given": {"file_path": "{skill}/forms.md"}}
  summary: "`references/forms.md` does not exist"
  replacement: "See [forms](forms.md) for forms."

a server with another name:
  text: "Call `mcp__linear__get_issue` with the id."
  calls:
    - {"tool": "mcp__linear__get_issue", "given": {"id": "QUUX-1"}, "error": "<tool_use_error>Error: No such tool available: mcp__linear__get_issue</tool_use_error>"}
    - {"tool": "mcp__linear-server__get_issue", "given": {"id": "QUUX-1"}}
  summary: "`mcp__linear__get_issue` is not available"
  replacement: "Call `mcp__linear-server__get_issue` with the id."

an agent with a prefix:
  text: "Use the Task tool with subagent_type `code-reviewer`."
  calls:
    - {"tool": "Task", "given": {"subagent_type": "code-reviewer", "prompt": "quux", "description": "r"}, "error": "Agent type 'code-reviewer' not found. Available agents: general-purpose, Explore, superpowers:code-reviewer"}
    - {"tool": "Task", "given": {"subagent_type": "superpowers:code-reviewer", "prompt": "quux", "description": "r"}}
  summary: "the host has no agent called `code-reviewer`"
  replacement: "Use the Task tool with subagent_type `superpowers:code-reviewer`."

the corrected check is red:
  text: "```bash\npytest --last-fail -x\n```"
  calls:
    - ["pytest --last-fail -x", "ERROR: usage: pytest [options] [file_or_dir] [file_or_dir] [...]\npytest: error: unrecognized arguments: --last-fail\n  inifile: None", 4]
    - ["pytest --last-failed -x", "FAILED tests/test_a.py::test_x - assert 1 == 2\n1 failed in 0.2s", 1]
  summary: "`pytest` has no `--last-fail` flag"
  replacement: "pytest --last-failed -x"

a package named otherwise than its program:
  text: "```bash\npdftotext -layout input.pdf output.txt\n```"
  sessions: 2
  calls:
    - ["pdftotext -layout quux.pdf out.txt", "zsh: command not found: pdftotext", 127]
    - "brew install poppler"
    - "pdftotext -layout quux.pdf out.txt"
  summary: "it needs `pdftotext`, which is missing"
  replacement: "pdftotext -layout input.pdf output.txt\n# If `pdftotext` is missing, first run `brew install poppler`."

the flag is on the next line:
  text: "```bash\ngcloud run deploy <svc> --regoin us-east1\n```"
  calls:
    - ["gcloud run deploy quux --regoin us-east1", "ERROR: (gcloud.run.deploy) unrecognized arguments:\n  --regoin (did you mean '--region'?)\n  us-east1", 2]
    - "gcloud run deploy quux --region us-east1"
  summary: "`gcloud run deploy` has no `--regoin` flag"
  replacement: "gcloud run deploy <svc> --region us-east1"

a stale name in a code sample:
  text: "```python\nfrom PyPDF2 import PdfFileReader\nreader = PdfFileReader(\"doc.pdf\")\n```"
  sessions: 3
  calls:
    - ["python3 - <<'EOF'\nfrom PyPDF2 import PdfFileReader\nreader = PdfFileReader(\"quux.pdf\")\nEOF", "Traceback (most recent call last):\n  File \"<stdin>\", line 12, in main\n    x = go()\nPyPDF2.errors.DeprecationError: PdfFileReader is deprecated and was removed in PyPDF2 3.0.0. Use PdfReader instead.", 1]
    - "python3 - <<'EOF'\nfrom PyPDF2 import PdfReader\nreader = PdfReader(\"quux.pdf\")\nEOF"
  summary: "`PdfFileReader` is not available"
  replacement: "from PyPDF2 import PdfReader"

a module that a code sample imports:
  text: "```python\nimport pdfplumber\nwith pdfplumber.open(\"d.pdf\") as p: ...\n```"
  sessions: 2
  calls:
    - ["python3 -c \"\nimport pdfplumber\nprint(1)\"", "Traceback (most recent call last):\n  File \"<string>\", line 12, in main\n    x = go()\nModuleNotFoundError: No module named 'pdfplumber'", 1]
    - "pip3 install pdfplumber"
    - "python3 -c \"\nimport pdfplumber\nprint(1)\""
  summary: "it needs `pdfplumber`, which is missing"
  replacement: "import pdfplumber\n# If `pdfplumber` is missing, first run `pip3 install pdfplumber`."

a gap whose cure is unsafe:
  text: "```bash\npip install openpyxl\n```"
  sessions: 4
  calls:
    - ["pip install openpyxl", "error: externally-managed-environment\n\n× This environment is externally managed", 1]
    - "pip install --break-system-packages openpyxl"
  lead: "`pip install openpyxl` ends in an error"

a hard-coded branch:
  text: "```bash\ngit fetch origin\ngit diff origin/main...HEAD\n```"
  sessions: 4
  calls:
    - ["git diff origin/main...HEAD", "fatal: ambiguous argument 'origin/main...HEAD': unknown revision or path not in the working tree.", 128]
    - "git diff origin/master...HEAD"
  summary: "`git diff` assumes the name of the default branch"
  replacement: null

a missing scope:
  text: "```bash\ngh project item-list <n> --owner <o>\n```"
  sessions: 4
  calls:
    - ["gh project item-list {n} --owner quux", "error: your authentication token is missing required scopes [read:project]\nTo request it, run:  gh auth refresh -s read:project", 1]
  summary: "`gh project item-list` needs a login"
  replacement: null

a pattern that cannot be shown:
  text: "```bash\ngit log --oneline | grep -oP '#\\d+'\n```"
  calls:
    - ["git log --oneline | grep -oP '#\\d+'", "grep: invalid option -- P\nusage: grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz]", 2]
    - "git log --oneline | grep -oE '#[0-9]+'"
  summary: "`grep` has no `-oP` flag"
  replacement: null

an error in another language:
  text: "```bash\nacme export --alle <dir>\n```"
  calls:
    - ["acme export --alle out", "Fehler: Unbekannte Option --alle", 2]
    - "acme export --all out"
  lead: "`acme export` fails in the form that is tried first"

only a usage text:
  text: "```bash\npython scripts/run.py convert <in> <out>\n```"
  calls:
    - ["python {skill}/scripts/run.py convert quux.md o.pdf", "Usage:\n  run.py render <in> <out>\n  run.py --help", 1]
    - {"tool": "Read", "given": {"file_path": "{skill}/scripts/run.py"}}
    - "python {skill}/scripts/run.py render quux.md o.pdf"
  summary: "`run.py convert` rejects its arguments"
  replacement: "python scripts/run.py render <in> <out>"

the agent gives up:
  text: "```bash\nacme ship\n```"
  calls:
    - ["acme ship", "Error: No such command 'ship'.", 2]
    - "acme whoami"
    - "git status"
  summary: "`acme ship` is not a command"
  replacement: null

dropping a safeguard is no fix:
  text: "```bash\nacme prune --dry-run\n```"
  calls:
    - ["acme prune --dry-run", "unknown flag: --dry-run", 1]
    - "acme prune"
  summary: "`acme prune` has no `--dry-run` flag"
  replacement: null

a pipe hides a missing argument:
  text: "```bash\nalembic upgrade --latest\n```"
  calls:
    - ["cd api && uv run alembic upgrade --latest 2>&1 | tail -3", "alembic upgrade: error: the following arguments are required: revision", 0]
    - "cd api && uv run alembic upgrade head"
  lead: "`alembic upgrade` rejects its arguments"

the second of two subcommands:
  text: "```bash\ndocker compose ls-services\n```"
  calls:
    - ["docker compose ls-services", "unknown docker command: \"compose ls-services\"", 1]
    - "docker compose config --services"
  summary: "`docker compose ls-services` is not a command"
  replacement: null

a subcommand of a subcommand:
  text: "```bash\nphp artisan make:ctrl <Name>\n```"
  calls:
    - ["php artisan make:ctrl Quux", "\n   ERROR  Command \"make:ctrl\" is not defined. Did you mean one of these?\n  ⇂ make:controller", 1]
    - "php artisan make:controller Quux"
  summary: "`php artisan make:ctrl` is not a command"
  replacement: "php artisan make:controller <Name>"

another machine's path:
  text: "```bash\npython /mnt/skills/public/kit/scripts/run.py <f>\n```"
  calls:
    - ["python /mnt/skills/public/kit/scripts/run.py a.txt", "python: can't open file '/mnt/skills/public/kit/scripts/run.py': [Errno 2] No such file or directory", 2]
    - "python {skill}/scripts/run.py a.txt"
  summary: "`/mnt/skills/public/kit/scripts/run.py` is looked for outside the skill"
  replacement: "python ${CLAUDE_SKILL_DIR}/scripts/run.py <f>"

a program that a script starts:
  text: "```bash\npython scripts/run.py <x>\n```"
  calls:
    - ["python {skill}/scripts/run.py a.xlsx", "Traceback (most recent call last):\n  File \"{skill}/scripts/run.py\", line 12, in main\n    subprocess.run(cmd)\n  File \"/usr/lib/python3.12/subprocess.py\", line 12, in main\n    subprocess.run(cmd)\nFileNotFoundError: [Errno 2] No such file or directory: 'soffice'", 1]
  summary: "it needs `soffice`, which is missing"
  replacement: null

an unexpected parameter:
  text: "```json\n{\"tool\": \"create_issue\", \"team\": \"ENG\", \"title\": \"...\"}\n```"
  calls:
    - {"tool": "mcp__linear__create_issue", "given": {"team": "ENG", "title": "quux"}, "error": "Input validation error: Additional properties are not allowed ('team' was unexpected)"}
    - {"tool": "mcp__linear__create_issue", "given": {"teamId": "ENG", "title": "quux"}}
  summary: "`mcp__linear__create_issue` does not accept `team`"
  replacement: null

a step needs another folder:
  text: "Run `npm run build`."
  sessions: 5
  calls:
    - ["npm run build", "npm error code ENOENT\nnpm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '{project}/package.json'", 254]
    - "cd web && npm run build"
  summary: "`npm run build` fails unless `cd web` runs first"
  replacement: "Run `npm run build`.\nBefore `npm run build`, run `cd web`."

a step needs a variable:
  text: "Run `acme sync`."
  sessions: 3
  calls:
    - ["acme sync", "Error: no profile selected", 1]
    - "ACME_PROFILE=quux acme sync"
  summary: "`acme sync` fails in the form that is tried first"
  replacement: null

a step needs the virtual environment:
  text: "Run `pytest -q`."
  sessions: 3
  calls:
    - ["pytest -q", "bash: pytest: command not found", 127]
    - "source .venv/bin/activate && pytest -q"
  summary: "it needs `pytest`, which is missing"
  replacement: "Run `pytest -q`.\nIf `pytest` is missing, first run `source .venv/bin/activate`."

a shorter task name:
  text: "Run `just ci-local`."
  calls:
    - ["just ci-local", "error: Justfile does not contain recipe `ci-local`.", 1]
    - "just --list"
    - "just ci"
  summary: "`just ci-local` is not a command"
  replacement: "Run `just ci`."

a rake task:
  text: "```bash\nbundle exec rake db:seed_all\n```"
  calls:
    - ["bundle exec rake db:seed_all", "rake aborted!\nDon't know how to build task 'db:seed_all' (See the list of available tasks with `rake --tasks`)\nDid you mean?  db:seed", 1]
    - "bundle exec rake db:seed"
  summary: "`rake db:seed_all` is not a command"
  replacement: "bundle exec rake db:seed"

a gradle task:
  text: "```bash\n./gradlew lintAll\n```"
  calls:
    - ["./gradlew lintAll", "FAILURE: Build failed with an exception.\n* What went wrong:\nTask 'lintAll' not found in root project 'app'.", 1]
    - "./gradlew lint"
  summary: "`gradlew` does not accept `lintAll`"
  replacement: "./gradlew lint"

a plugin to install:
  text: "```bash\ncargo nextest run\n```"
  sessions: 3
  calls:
    - ["cargo nextest run", "error: no such command: `nextest`\n\n\tDid you mean `test`?", 101]
    - "cargo install cargo-nextest"
    - "cargo nextest run"
  summary: "`cargo nextest` is not a command"
  replacement: "cargo nextest run\n# Before `cargo`, run `cargo install cargo-nextest`."

a missing wrapper:
  text: "```bash\ntimeout 60 npm run dev\n```"
  sessions: 2
  calls:
    - ["timeout 60 npm run dev", "(eval):1: command not found: timeout", 127]
    - "npm run dev"
  summary: "it needs `timeout`, which is missing"
  replacement: null

a renamed module:
  text: "```bash\npython -m scripts.package <dir>\n```"
  calls:
    - ["cd {skill} && python -m scripts.package {project}/x", "/usr/bin/python: No module named scripts.package", 1]
    - "cd {skill} && python -m scripts.package_skill {project}/x"
  summary: "it needs `scripts.package`, which is missing"
  replacement: "python -m scripts.package_skill <dir>"

a Ruby crash:
  text: "```bash\nruby scripts/a.rb\n```"
  calls:
    - ["ruby {skill}/scripts/a.rb", "{skill}/scripts/a.rb:3:in `<main>': undefined method `exists?' for class File (NoMethodError)", 1]
  summary: "`a.rb` crashes with `NoMethodError`"
  replacement: null

an optional flag:
  text: "```bash\nacme deploy [--env <env>] [--wait-ready]\n```"
  calls:
    - ["acme deploy --env qa --wait-ready", "unknown flag: --wait-ready", 1]
    - "acme deploy --env qa --wait"
  summary: "`acme deploy` has no `--wait-ready` flag"
  replacement: "acme deploy [--env <env>] [--wait]"

a validator with a plain name:
  text: "```bash\npython scripts/run.py <dir>\n```"
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py out", "Validation failed:\n- Missing required field: description\n- Unknown option \"colour\" in config", 1]
    - {"tool": "Edit", "given": {"file_path": "{project}/out/x"}}
    - "python {skill}/scripts/run.py out"

a checker that reports a missing file:
  text: "```bash\npython scripts/run.py <dir>\n```"
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py docs", "docs/a.md:3: broken link: b.md: No such file or directory\n1 problem", 1]
    - {"tool": "Edit", "given": {"file_path": "{project}/docs/a.md"}}
    - "python {skill}/scripts/run.py docs"

an input that the agent then mends:
  text: "```bash\npython scripts/run.py <f>\n```"
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py f.json", "Traceback (most recent call last):\n  File \"{skill}/scripts/run.py\", line 12, in main\n    json.load(f)\n  File \"/usr/lib/python3.12/json/decoder.py\", line 12, in main\n    json.load(f)\njson.decoder.JSONDecodeError: Expecting ',' delimiter: line 3 column 1 (char 20)", 1]
    - {"tool": "Edit", "given": {"file_path": "{project}/f.json"}}
    - "python {skill}/scripts/run.py f.json"

a probe for a program:
  text: "Check whether it is installed: `pandoc --version`. If not, use the Python fallback."
  sessions: 5
  calls:
    - ["pandoc --version", "bash: pandoc: command not found", 127]
    - "python3 x.py"

a probe for an upstream:
  text: "```bash\ngit rev-parse --abbrev-ref @{u}  # check for an upstream\n```"
  sessions: 5
  calls:
    - ["git rev-parse --abbrev-ref @{u}", "fatal: no upstream configured for branch 'quux'", 128]
    - "git push -u origin HEAD"

a commit hook at work:
  text: "```bash\ngit commit -m \"<msg>\"\n```"
  sessions: 5
  calls:
    - ["git commit -m \"x{n}\"", "ruff.....................Failed\n- hook id: ruff\n- files were modified by this hook", 1]
    - "git add -u && git commit -m \"x{n}\""

a script that is being written:
  text: "```bash\npython scripts/run.py\n```"
  calls:
    - {"tool": "Edit", "given": {"file_path": "{skill}/scripts/run.py"}}
    - ["python {skill}/scripts/run.py", "Traceback (most recent call last):\n  File \"{skill}/scripts/run.py\", line 12, in main\n    x = go()\nNameError: name 'x' is not defined", 1]
    - {"tool": "Edit", "given": {"file_path": "{skill}/scripts/run.py"}}
    - "python {skill}/scripts/run.py"

tests that cannot be collected:
  text: "Run `pytest -x`."
  sessions: 5
  calls:
    - ["pytest -x", "E   ModuleNotFoundError: No module named 'quux.new'\nERROR tests/test_new.py\n1 error in 0.1s", 2]
    - {"tool": "Write", "given": {"file_path": "{project}/new.py", "content": "x"}}
    - "pytest -x"

a log that quotes an error:
  text: "Run `git log --oneline -20 | cat`."
  sessions: 5
  calls:
    - ["git log --oneline -20 | cat", "a1b2c3 Fix unknown option --oneline in wrapper\nb2c3d4 foo: command not found", 0]

a diff that quotes an error:
  text: "Run `gh pr diff <n> | head -200`."
  sessions: 5
  calls:
    - ["gh pr diff {n} | head -200", "diff --git a/x b/x\n Traceback (most recent call last):\n+ echo \"gh: unknown command diff\"\n error: unknown command \"diff\" for \"gh\"", 0]

data that quotes an error:
  text: "Run `acme jobs list --json | jq .`."
  sessions: 5
  calls:
    - ["acme jobs list --json | jq .", "[{\"id\":1,\"error\":\"invalid option --json\"}]", 0]

a gate that says no twice:
  text: "```bash\npython scripts/run.py <draft>\n```"
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py d.md", "Score 61/100, below the threshold of 80", 1]
    - {"tool": "Edit", "given": {"file_path": "{project}/d.md"}}
    - ["python {skill}/scripts/run.py d.md", "Score 72/100, below the threshold of 80", 1]

a documented exit code:
  text: "Run `bash scripts/go.sh`. It exits 1 when there are updates to apply."
  sessions: 5
  calls:
    - ["bash {skill}/scripts/go.sh", "Updates available", 1]
    - "git pull"

a search that finds nothing:
  text: "```bash\npython scripts/run.py \"<query>\"\n```"
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py \"quux {n}\"", "No results found.", 1]
    - "python {skill}/scripts/run.py \"other\""

a ticket that does not exist:
  text: "```bash\npython scripts/run.py <ticket>\n```"
  calls:
    - ["python {skill}/scripts/run.py ZAN-{n}", "HTTP Error 404: Not Found", 1]
    - "python {skill}/scripts/run.py ZAN-1"

an interrupt:
  text: "```bash\npython scripts/run.py\n```"
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py", "Traceback (most recent call last):\n  File \"{skill}/scripts/run.py\", line 12, in main\n    x = go()\nKeyboardInterrupt", 130]

a crash on one input only:
  text: "```bash\npython scripts/run.py <fields.json>\n```"
  calls:
    - {"tool": "Write", "given": {"file_path": "{project}/f.json"}}
    - ["python {skill}/scripts/run.py f.json", "Traceback (most recent call last):\n  File \"{skill}/scripts/run.py\", line 12, in main\n    x = go()\nTypeError: string indices must be integers, not 'str'", 1]
    - {"tool": "Write", "given": {"file_path": "{project}/g.json"}}
    - "python {skill}/scripts/run.py g.json"

a bare name in a sentence:
  text: "Run `python scripts/run.py` with the file to convert."
  calls:
    - ["python {skill}/scripts/run.py", "Usage: run.py <file>", 1]
    - "python {skill}/scripts/run.py quux.txt"

help that exits 1:
  text: "Always run `bash scripts/go.sh --help` first."
  sessions: 5
  calls:
    - ["bash {skill}/scripts/go.sh --help", "Usage: go.sh [options]", 1]
    - "bash {skill}/scripts/go.sh start"

one test runner of several:
  text: "```bash\n# Node.js\nnpm test\n# Python\npytest\n```"
  calls:
    - ["pytest", "bash: pytest: command not found", 127]
    - "npm test"

one version of two:
  text: "With v2 use `acme push --all`; with v1 use `acme push --everything`."
  calls:
    - ["acme push --everything", "unknown flag: --everything", 1]
    - "acme push --all"

one system of two:
  text: "```bash\n# macOS\nopen report.html\n# Linux\nxdg-open report.html\n```"
  calls:
    - ["open report.html", "bash: open: command not found", 127]
    - "xdg-open report.html"

a strict check:
  text: "```bash\nacme lint --strict\n```"
  sessions: 5
  calls:
    - ["acme lint --strict", "error: warnings are errors under --strict", 1]
    - "acme lint"

an answer by exit code:
  text: "```bash\nterraform plan -detailed-exitcode\n```"
  sessions: 5
  calls:
    - ["terraform plan -detailed-exitcode", "Plan: 2 to add, 0 to change, 0 to destroy.", 2]
    - "terraform plan -out p"

a wrong name for a placeholder:
  text: "```bash\nkubectl get pod <name>\n```"
  sessions: 5
  calls:
    - ["kubectl get pod api-{n}", "Error from server (NotFound): pods \"api-{n}\" not found", 1]
    - "kubectl get pods"
    - "kubectl get pod web-{n}"

a file made on first use:
  text: "Save notes to `references/notes.md`, creating it on first use."
  sessions: 5
  calls:
    - {"tool": "Read", "given": {"file_path": "{skill}/references/notes.md"}, "error": "File does not exist."}
    - {"tool": "Write", "given": {"file_path": "{skill}/references/notes.md"}}

a skipped set-up step:
  text: "```bash\nnpm install -g acme-cli\nacme init\n```"
  sessions: 5
  calls:
    - ["acme init", "bash: acme: command not found", 127]
    - "npm install -g acme-cli"
    - "acme init"

a reviewer that lists files:
  text: "Run `python scripts/run.py` to review the diff."
  sessions: 5
  calls:
    - ["python {skill}/scripts/run.py", "ERROR a{n}.py: function too long\nERROR b.py: missing docstring\nWARN c.py: todo left", 1]
    - {"tool": "Edit", "given": {"file_path": "{project}/b.py"}}

a probe for a login:
  text: "Run `gh auth status` first."
  sessions: 5
  calls:
    - ["gh auth status", "You are not logged into any GitHub hosts. To log in, run: gh auth login", 1]

an optional program:
  text: "Run `go vet ./...` and `staticcheck ./...` if installed."
  sessions: 5
  calls:
    - ["go vet ./... && staticcheck ./...", "bash: staticcheck: command not found", 127]

a flag that moved under a subcommand:
  text: "| Lint | `ruff --fix .` |"
  calls:
    - ["ruff --fix .", "error: unexpected argument '--fix' found", 2]
    - "ruff check --fix ."
  summary: "`ruff` has no `--fix` flag"
  replacement: "| Lint | `ruff check --fix .` |"

a task under another of its usual names:
  text: "Run `npm ci && npm run compile`."
  calls:
    - ["npm ci && npm run compile", "npm error Missing script: \"compile\"", 1]
    - "npm run build"
  summary: "`npm run compile` is not a command"
  replacement: "Run `npm ci && npm run build`."

a task that the skill does not count on:
  text: "Run `npm run lint` if there is one."
  sessions: 5
  calls:
    - ["npm run lint", "npm error Missing script: \"lint\"", 1]

a removed subcommand whose error names another program:
  text: "Run `next lint`."
  calls:
    - ["next lint", "`next lint` has been removed. Use `eslint .` instead.", 1]
    - "eslint ."
  summary: "`next lint` is not a command"
  replacement: "Run `eslint .`."

a replaced program:
  text: "Run `oldctl sync --all`."
  calls:
    - ["oldctl sync --all", "oldctl has been replaced. Run `newctl sync --all`.", 1]
    - "newctl sync --all"
  lead: "`oldctl sync` fails in the form that is tried first"

tests that need a service:
  text: "Run `pytest tests/api`."
  sessions: 3
  calls:
    - ["pytest tests/api", "E   OperationalError: Connection refused\n=== 4 errors in 0.4s ===", 1]
    - "docker compose up -d db"
    - "pytest tests/api"
  summary: "`pytest` fails unless `docker compose up -d db` runs first"
  replacement: "Run `pytest tests/api`.\nBefore `pytest`, run `docker compose up -d db`."

a service that the skill does say to start:
  text: "Run `docker compose up -d db`, then `make e2e`."
  sessions: 5
  calls:
    - ["make e2e", "connect ECONNREFUSED 127.0.0.1:5432", 2]
    - "docker compose up -d db"
    - "make e2e"

a check that is satisfied by generating again:
  text: "Run `make check-generated`."
  sessions: 5
  calls:
    - ["make check-generated", "error: generated files are out of date", 2]
    - "make generate"
    - "make check-generated"

a red test that passes on other code:
  text: "Run `make test`."
  sessions: 5
  calls:
    - ["make test", "1 failed", 2]
    - "git stash"
    - "make test"

a build that needs a flag:
  text: "Run `docker build .`."
  sessions: 3
  calls:
    - ["docker build .", "ERROR: no match for platform in manifest", 1]
    - "docker build --platform quux ."
  lead: "`docker build` fails in the form that is tried first"

a calm error that a flag cures:
  text: "Run `books post <file>`."
  sessions: 3
  calls:
    - ["books post a{n}.csv", "the period is closed", 1]
    - "books post a{n}.csv --reopen"
  lead: "`books post` fails in the form that is tried first"

an answer that is then waited for:
  text: "Run `jobs poll <id>`."
  sessions: 5
  calls:
    - ["jobs poll {n}", "still running", 1]
    - "jobs poll {n} --wait"

a format that has to be guessed:
  text: "Run `books export --period <period>`."
  sessions: 2
  calls:
    - ["books export --period 2024-01", "error: cannot parse '2024-01'", 1]
    - "books export --period 2024M01"
  lead: "`books export` ends in an error"

a server's tool that needs another first:
  text: "Query with `mcp__db__query`."
  sessions: 3
  calls:
    - {"tool": "mcp__db__query", "given": {"sql": "quux"}, "error": "Error: no active session"}
    - {"tool": "mcp__db__connect", "given": {}}
    - {"tool": "mcp__db__query", "given": {"sql": "quux"}}
  summary: "`mcp__db__query` fails unless `mcp__db__connect` runs first"
  replacement: null

tests that need the project's runner:
  text: "Run `pytest`."
  sessions: 3
  calls:
    - ["pytest", "ModuleNotFoundError: No module named 'django'\n1 error in 0.2s", 2]
    - "uv run pytest"
  summary: "`pytest` fails in the form that is tried first"
  replacement: "Run `uv run pytest`."

a red test that passes after two changes:
  text: "Run `npm test`."
  sessions: 5
  calls:
    - ["npm test", "1 failed", 1]
    - "git checkout main"
    - "npm ci"
    - "npm test"

an outage that passes during other work:
  text: "Run `gh pr create --fill`."
  sessions: 5
  calls:
    - ["gh pr create --fill", "HTTP 502: Bad Gateway", 1]
    - "npm run build"
    - "gh pr create --fill"

an unexplained error that passes after any step:
  text: "Run `depot pull`."
  sessions: 5
  calls:
    - ["depot pull", "error: shard is rebalancing", 1]
    - "chore{n}"
    - "depot pull"

a finding that a flag overlooks:
  text: "Run `licenses report`."
  sessions: 5
  calls:
    - ["licenses report", "GPL package: foo", 1]
    - "licenses report --ignore foo"

a guessed key that a search corrects:
  text: "Fetch it with `mcp__jira__get_issue`."
  sessions: 5
  calls:
    - {"tool": "mcp__jira__get_issue", "given": {"key": "A-{n}"}, "error": "Error: no issue A-{n}"}
    - {"tool": "mcp__jira__search", "given": {}}
    - {"tool": "mcp__jira__get_issue", "given": {"key": "B-1"}}

a step that destroys is no set-up:
  text: "Run `bin/rails db:migrate`."
  sessions: 3
  calls:
    - ["bin/rails db:migrate", "ERROR:  relation \"users\" already exists", 1]
    - "bin/rails db:drop db:create"
    - "bin/rails db:migrate"
  lead: "`rails db:migrate` ends in an error"

a flag that turns a lock off is no fix:
  text: "Run `terraform apply`."
  sessions: 3
  calls:
    - ["terraform apply", "Error: Error acquiring the state lock", 1]
    - "terraform apply -lock=false"
  lead: "`terraform apply` ends in an error"

a flag that skips red tests is no fix:
  text: "Run `mvn package`."
  sessions: 3
  calls:
    - ["mvn package", "[ERROR] Failed to execute goal surefire: There are test failures.", 1]
    - "mvn package -DskipTests"

a rehearsal must not become the real thing:
  text: "Run `kubectl apply --server-dry-run -k deploy`."
  calls:
    - ["kubectl apply --server-dry-run -k deploy", "error: unknown flag: --server-dry-run", 1]
    - "kubectl apply -k deploy"
  summary: "`kubectl apply` has no `--server-dry-run` flag"
  replacement: null

a check must not become a write:
  text: "Run `npm run format:check`."
  calls:
    - ["npm run format:check", "npm error Missing script: \"format:check\"", 1]
    - "npm run format"
  summary: "`npm run format:check` is not a command"
  replacement: null

a password that looks like a subcommand:
  text: "Run `redis-cli ping`."
  sessions: 3
  calls:
    - ["redis-cli ping", "(error) NOAUTH Authentication required.", 1]
    - "redis-cli auth quuxley"
    - "redis-cli ping"
  summary: "`redis-cli ping` fails unless `redis-cli auth <value>` runs first"
  replacement: null

a branch that the error names:
  text: "Run `git push`."
  sessions: 3
  calls:
    - ["git push", "fatal: The current branch quuxley has no upstream branch.", 128]
    - "git push --set-upstream origin quuxley"
  summary: "`git push` needs an upstream branch"
  replacement: null

another settings file is not the same one moved:
  text: "Run `./deploy.sh config/staging.yaml`."
  calls:
    - ["./deploy.sh config/staging.yaml", "config/staging.yaml: No such file or directory", 1]
    - "./deploy.sh prod/staging.yaml"
  lead: "`config/staging.yaml` does not exist"

a new subcommand and a new flag at once:
  text: "Run `ruff src/ --format json`."
  calls:
    - ["ruff src/ --format json", "error: unexpected argument '--format' found", 2]
    - "ruff check src/ --output-format json"
  summary: "`ruff` has no `--format` flag"
  replacement: "Run `ruff check src/ --output-format json`."

one field of a list:
  text: "Run `gh pr view --json title,merged,url`."
  calls:
    - ["gh pr view --json title,merged,url", "Unknown JSON field: \"merged\"\nAvailable fields:\n  mergedAt", 1]
    - "gh pr view --json title,mergedAt,url"
  summary: "`gh pr view` does not accept `merged`"
  replacement: "Run `gh pr view --json title,mergedAt,url`."

a note goes after a here-document:
  text: "```bash\nsqlite3 app.db <<'SQL'\nSELECT 1;\nSQL\n```"
  calls:
    - ["sqlite3 app.db <<'SQL'\nSELECT 1;\nSQL", "bash: sqlite3: command not found", 127]
    - "brew install sqlite3"
    - "sqlite3 app.db <<'SQL'\nSELECT 1;\nSQL"
  summary: "it needs `sqlite3`, which is missing"
  replacement: "SQL\n# If `sqlite3` is missing, first run `brew install sqlite3`."

a pattern that only asks whether files exist:
  text: "Run `ls notes/*.md 2>/dev/null | wc -l`."
  sessions: 2
  calls:
    - ["ls notes/*.md 2>/dev/null | wc -l", "(eval):1: no matches found: notes/*.md", 0]
  lead: "zsh rejects the pattern `notes/*.md`, which matches no file"

a branch that this project does not have:
  text: "Run `git diff origin/main...HEAD`."
  calls:
    - ["git diff origin/main...HEAD", "fatal: ambiguous argument 'origin/main...HEAD': unknown revision", 128]
  summary: "`git diff` assumes the name of the default branch"
  replacement: null
