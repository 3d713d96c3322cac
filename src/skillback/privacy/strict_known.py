"""Names that say nothing about a user, because everyone's machine has them."""

PROGRAMS = frozenset(
    """ansible apk apt apt-get awk aws az base64 bash bat bazel biome black brew bun bundle bunx
    cargo cat cd chmod chown clang claude cmake codex composer conda convert copilot cp curl cut
    date deno diff dig docker docker-compose dotnet du echo env eslint export fd ffmpeg ffprobe find
    fish flake8 flutter fly flyctl fzf gawk gcc gcloud gem gemini gh git git-lfs glab go gofmt
    golangci-lint gpg gradle gradlew grep gunzip gzip head helm java javac jest jq just kill kubectl
    libreoffice ln ls lsof magick make mise mix mkdir mktemp mocha mv mvn mypy mysql nc next ninja
    node nox npm npx nvm open openssl pandoc pdflatex pdftoppm pdftotext perl php pip pip3 pipenv
    pipx playwright pnpm podman poetry pre-commit prettier printf prisma protoc ps psql pwsh py
    pyenv pylint pyright pytest python python3 qpdf rails rake readlink realpath redis-cli rg rm
    rspec rsync rubocop ruby ruff rustc rustup scp sed sh sha256sum shellcheck sleep soffice sort
    source sqlite3 ssh stat sudo swift systemctl tail tar tee terraform tesseract timeout tmux touch
    tox tr tree tsc tsx twine uniq unzip uv uvx vercel vite vitest wc webpack wget which wrangler
    xargs xcodebuild xcrun yarn yq zip zsh alembic""".split()
)

SUBCOMMANDS = frozenset(
    """activate add api apply audit auth branch build check checkout checks cherry-pick ci clean
    clone close comment commit compose config create delete deploy describe dev down edit exec fetch
    fmt format generate get i init install issue lint list lock log login logs merge migrate mod
    plan pr publish pull push rebase release remote remove repo reset restore rev-parse review
    rollout run serve setup show start stash status stop switch sync tag test tidy typecheck up
    update upgrade validate venv version vet view watch workflow worktree""".split()
)

# Tools and parameters of the hosts, common libraries and errors, and the words of any shell.
OTHER_NAMES = frozenset(
    """Agent AskUserQuestion Bash Edit Glob Grep NotebookEdit Read Skill Task TaskCreate TaskUpdate
    TodoWrite WebFetch WebSearch Write apply_patch description subagent_type prompt questions
    file_path command pattern AttributeError FileNotFoundError ImportError IndentationError
    IndexError JSONDecodeError KeyError NameError OSError RangeError ReferenceError RuntimeError
    SyntaxError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError ValueError panic
    PIL bs4 docx dotenv httpx lxml matplotlib numpy openpyxl pandas pdfplumber pptx pydantic pypdf
    pyyaml requests yaml SKILL.md package.json requirements.txt HEAD origin ARGUMENTS
    CLAUDE_SKILL_DIR CLAUDE_PLUGIN_ROOT json true false +x 0 1 2""".split()
)

# Programs such as find and terraform spell a long flag with one dash.
ONE_DASH_FLAGS = frozenset(
    """-auto-approve -chdir -count -cover -delete -exec -iname -input -json -maxdepth -mindepth
    -mtime -name -newer -no-color -path -print -print0 -printf -race -regex -tags -target -timeout
    -type -var-file -verbose -version""".split()
)

WELL_KNOWN = PROGRAMS | SUBCOMMANDS | OTHER_NAMES | ONE_DASH_FLAGS
