BEGIN TRANSACTION;
CREATE TABLE dismissals (finding TEXT PRIMARY KEY, at REAL NOT NULL);
INSERT INTO "dismissals" VALUES('dcc40581',1.79822797542490792274e+09);
CREATE TABLE failures (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, use TEXT, error TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
INSERT INTO "failures" VALUES(1,'toolu_e6e307d4bedc','cd613e30-d8f1-4adf-91b7-584a2265b1f5',1772326808.682,'toolu_d8a3c2ce6f44','474cea690e08');
INSERT INTO "failures" VALUES(2,'toolu_ae9963d2e490','21636369-8b52-4b4a-97b7-50923ceb3ffd',1772334011.494,'toolu_7fd994b2b8fd','a865791305a8');
INSERT INTO "failures" VALUES(3,'toolu_6cce80877b6f','d95bafc8-f2a4-427b-9cf4-bb99f4bea973',1772330409.184,'toolu_22ffbc688778','a865791305a8');
CREATE TABLE procedures (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, steps TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
CREATE TABLE pushbacks (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, use TEXT, project TEXT, in_use INTEGER, digest TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
CREATE TABLE reviews (  -- agents' findings, with a row for each session
            finding TEXT NOT NULL, session TEXT NOT NULL,
            review TEXT NOT NULL,  -- JSON
            PRIMARY KEY (finding, session)
        );
INSERT INTO "reviews" VALUES('4611b5d2','b8a1abcd-1a69-46c7-8da4-f9fc3c6da5d7','{"id":"4611b5d2","skill_key":"/srv/dev/.claude/skills/notes","at":1798227975.666012,"version":"8ddac04f8c61","line_text":"List the changes.","finding":{"skill":"notes","id":null,"pattern":"scope-boundary-blind-spot","category":null,"severity":"Medium","confidence":"Likely","outcome":"Unresolved","summary":"It skips changes that were merged without a tag","evidence":"The user had to point out two entries.","proposedFix":"Tell the agent to look at merges as well.","proposedEval":null,"line":6,"sessions":[],"unrecorded":false}}');
CREATE TABLE sessions (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            project TEXT, started REAL, ended REAL, is_main INTEGER,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
INSERT INTO "sessions" VALUES(1,'cd613e30-d8f1-4adf-91b7-584a2265b1f5','/srv/dev/shop',1772326802.229,1772326812.154,1);
INSERT INTO "sessions" VALUES(2,'21636369-8b52-4b4a-97b7-50923ceb3ffd','/srv/dev/shop',1772334002.762,1772334014.792,1);
INSERT INTO "sessions" VALUES(3,'d95bafc8-f2a4-427b-9cf4-bb99f4bea973','/srv/dev/shop',1772330400.892,1772330412.773,1);
INSERT INTO "sessions" VALUES(4,'b8a1abcd-1a69-46c7-8da4-f9fc3c6da5d7','/srv/dev/shop',1772337600.472,1772337604.449,1);
CREATE TABLE signals (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, use TEXT, skill TEXT, name TEXT, signature TEXT, error TEXT,
            proof INTEGER, result TEXT,
            cause TEXT,  -- JSON
            calls INTEGER, tokens INTEGER, repeats INTEGER, departures INTEGER,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
INSERT INTO "signals" VALUES(1,'toolu_e6e307d4bedc','cd613e30-d8f1-4adf-91b7-584a2265b1f5',1772326808.682,'toolu_d8a3c2ce6f44','/srv/dev/.claude/skills/export','export','4c2701fc3e7f','474cea690e08',0,'Worked-around','{"kind":"unknown-flag","subject":"--format","shape":"ordertool export","in_text":true,"lines":[{"index":0,"text":"Run `ordertool export --format csv`.","new":"Run `ordertool export --output csv`."}],"documented":"ordertool export --format csv","corrected":"ordertool export --output csv"}',1,748,0,0);
INSERT INTO "signals" VALUES(2,'toolu_ae9963d2e490','21636369-8b52-4b4a-97b7-50923ceb3ffd',1772334011.494,'toolu_7fd994b2b8fd','/srv/dev/.claude/skills/review','review','0e96db6b2bf7','a865791305a8',3,'Worked-around','{"kind":"unknown-flag","subject":"--stat","shape":"gh pr diff","lines":[{"index":0,"text":"Read `gh pr diff <number>`."}],"corrected":"gh pr diff <number> --name-only"}',1,1010,0,0);
INSERT INTO "signals" VALUES(3,'toolu_6cce80877b6f','d95bafc8-f2a4-427b-9cf4-bb99f4bea973',1772330409.184,'toolu_22ffbc688778','/srv/dev/.claude/skills/review','review','0e96db6b2bf7','a865791305a8',3,'Worked-around','{"kind":"unknown-flag","subject":"--stat","shape":"gh pr diff","lines":[{"index":0,"text":"Read `gh pr diff <number>`."}],"corrected":"gh pr diff <number> --name-only"}',1,710,0,0);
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
INSERT INTO "sources" VALUES(1,'claude-code','-srv-dev-shop/cd613e30-d8f1-4adf-91b7-584a2265b1f5.jsonl','/srv/dev/.claude/projects/-srv-dev-shop/cd613e30-d8f1-4adf-91b7-584a2265b1f5.jsonl','3841:1798227974994013442:1798227974994013442',1,1,1,'',0,1772326802.229,1772326812.154);
INSERT INTO "sources" VALUES(2,'claude-code','-srv-dev-shop/21636369-8b52-4b4a-97b7-50923ceb3ffd.jsonl','/srv/dev/.claude/projects/-srv-dev-shop/21636369-8b52-4b4a-97b7-50923ceb3ffd.jsonl','3809:1798227974995469878:1798227974995469878',1,1,1,'',0,1772334002.762,1772334014.792);
INSERT INTO "sources" VALUES(3,'claude-code','-srv-dev-shop/d95bafc8-f2a4-427b-9cf4-bb99f4bea973.jsonl','/srv/dev/.claude/projects/-srv-dev-shop/d95bafc8-f2a4-427b-9cf4-bb99f4bea973.jsonl','3809:1798227974994881577:1798227974994881577',1,1,1,'',0,1772330400.892,1772330412.773);
INSERT INTO "sources" VALUES(4,'claude-code','-srv-dev-shop/b8a1abcd-1a69-46c7-8da4-f9fc3c6da5d7.jsonl','/srv/dev/.claude/projects/-srv-dev-shop/b8a1abcd-1a69-46c7-8da4-f9fc3c6da5d7.jsonl','2298:1798227974995964003:1798227974995964003',1,1,1,'',0,1772337600.472,1772337604.449);
CREATE TABLE spending (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, project TEXT, branch TEXT, model TEXT,
            input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
INSERT INTO "spending" VALUES(1,'msg_2c8218072e8c','cd613e30-d8f1-4adf-91b7-584a2265b1f5',1772326802.437,'/srv/dev/shop','main','claude-sonnet-4-5',4373,649,83830,0);
INSERT INTO "spending" VALUES(2,'msg_24273bfd1d33','21636369-8b52-4b4a-97b7-50923ceb3ffd',1772334004.913,'/srv/dev/shop','main','claude-sonnet-4-5',4700,1260,73580,0);
INSERT INTO "spending" VALUES(3,'msg_5bd13653f8dd','d95bafc8-f2a4-427b-9cf4-bb99f4bea973',1772330403.707,'/srv/dev/shop','main','claude-sonnet-4-5',4363,912,72890,0);
INSERT INTO "spending" VALUES(4,'msg_48ec0f1099c6','b8a1abcd-1a69-46c7-8da4-f9fc3c6da5d7',1772337601.106,'/srv/dev/shop','main','claude-sonnet-4-5',2577,669,55629,0);
CREATE TABLE texts (version TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "texts" VALUES('3176430d8773','Run `ordertool export --format csv`.');
INSERT INTO "texts" VALUES('7c668fb214f3','Read `gh pr diff <number>`.');
INSERT INTO "texts" VALUES('8ddac04f8c61','List the changes.');
CREATE TABLE uses (
            source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, id TEXT NOT NULL,
            session TEXT, at REAL, skill TEXT, name TEXT, folder TEXT, project TEXT, trigger TEXT,
            subagent INTEGER, version TEXT, exact INTEGER, interrupted INTEGER, calls INTEGER,
            tokens INTEGER, worked TEXT,
            PRIMARY KEY (source, id)
        ) WITHOUT ROWID;
INSERT INTO "uses" VALUES(1,'toolu_d8a3c2ce6f44','cd613e30-d8f1-4adf-91b7-584a2265b1f5',1772326803.574,'/srv/dev/.claude/skills/export','export','/srv/dev/.claude/skills/export','/srv/dev/shop','model',0,'3176430d8773',1,0,2,5022,'8cac67');
INSERT INTO "uses" VALUES(2,'toolu_7fd994b2b8fd','21636369-8b52-4b4a-97b7-50923ceb3ffd',1772334006.062,'/srv/dev/.claude/skills/review','review','/srv/dev/.claude/skills/review','/srv/dev/shop','model',0,'7c668fb214f3',1,0,2,5960,'fb2b7f');
INSERT INTO "uses" VALUES(3,'toolu_22ffbc688778','d95bafc8-f2a4-427b-9cf4-bb99f4bea973',1772330405.992,'/srv/dev/.claude/skills/review','review','/srv/dev/.claude/skills/review','/srv/dev/shop','model',0,'7c668fb214f3',1,0,2,5275,'fb2b7f');
INSERT INTO "uses" VALUES(4,'toolu_ab360512bd13','b8a1abcd-1a69-46c7-8da4-f9fc3c6da5d7',1772337601.411,'/srv/dev/.claude/skills/notes','notes','/srv/dev/.claude/skills/notes','/srv/dev/shop','model',0,'8ddac04f8c61',1,0,0,3246,'');
COMMIT;
PRAGMA user_version = 1;
