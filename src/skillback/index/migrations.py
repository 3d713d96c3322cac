"""The index's schema, as ordered steps. A step is never edited once released; add one.

The number of steps applied is SQLite's `user_version`. The fact tables mirror the types of
`model.facts`, with the id of the source first.
"""

MIGRATIONS: list[tuple[str, str]] = [
    (
        "facts",
        """
        CREATE TABLE sources (
            id INTEGER PRIMARY KEY,
            host TEXT NOT NULL,
            key TEXT NOT NULL,
            path TEXT NOT NULL,
            stamp TEXT NOT NULL,        -- what the transcript looked like when it was read
            analysis INTEGER NOT NULL,  -- the version of the detectors that read it
            present INTEGER NOT NULL,   -- 0 once the transcript is gone
            recognised INTEGER NOT NULL,  -- 0 if it held records, and none that we know
            problem TEXT NOT NULL,      -- what was skipped, as told to the user
            -- Of several copies of a record, the one with the least of these three counts.
            forks INTEGER NOT NULL,
            created REAL NOT NULL,
            ended REAL NOT NULL,
            UNIQUE (host, key)
        );
        CREATE TABLE sessions (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            project TEXT, started REAL, ended REAL, is_main INTEGER,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE uses (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, skill TEXT, name TEXT, folder TEXT, project TEXT, trigger TEXT,
            subagent INTEGER, version TEXT, exact INTEGER, interrupted INTEGER, calls INTEGER,
            tokens INTEGER, worked TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE failures (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, use TEXT, error TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE pushbacks (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, use TEXT, project TEXT, in_use INTEGER, digest TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE spending (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, project TEXT, branch TEXT, model TEXT,
            input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE procedures (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, steps TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE signals (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, use TEXT, skill TEXT, name TEXT, signature TEXT, error TEXT,
            proof INTEGER, result TEXT,
            cause TEXT,  -- JSON
            calls INTEGER, tokens INTEGER, repeats INTEGER, departures INTEGER,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
        CREATE TABLE texts (version TEXT PRIMARY KEY, body TEXT NOT NULL);
        CREATE TABLE dismissals (finding TEXT PRIMARY KEY, at REAL NOT NULL);
        CREATE TABLE reviews (  -- agents' findings, with a row for each session
            finding TEXT NOT NULL, session TEXT NOT NULL,
            review TEXT NOT NULL,  -- JSON
            PRIMARY KEY (finding, session)
        );
        """,
    ),
]
