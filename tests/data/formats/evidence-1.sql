BEGIN TRANSACTION;
CREATE TABLE sources (
        id INTEGER PRIMARY KEY, host TEXT NOT NULL, key TEXT NOT NULL, stamp TEXT NOT NULL,
        UNIQUE (host, key)
    );
INSERT INTO "sources" VALUES(1,'claude-code','-srv-shop/cd613e30-d8f1-4adf-91b7-584a2265b1f5.jsonl','8379:1798228060642623929:1798228060642623929');
CREATE TABLE words (
        id TEXT NOT NULL,  -- an episode's, or `use:` and a use's
        source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        words TEXT NOT NULL,  -- JSON
        UNIQUE (id, source)
    );
INSERT INTO "words" VALUES('349aae90-8fb5-462c-8703-806984c81999',1,'{"call":"./db.sh upgrade","quote":"No, that''s wrong.","text":"No, that''s wrong.","said":"Done."}');
INSERT INTO "words" VALUES('toolu_a1af6a107b75',1,'{"call":"./db.sh migrate","quote":"unknown command ''migrate''","text":"unknown command ''migrate''","said":"It has a new name.","then":"./db.sh upgrade","trail":[["Bash","./db.sh upgrade","empty"]]}');
INSERT INTO "words" VALUES('use:toolu_dc0a1ef2a4f0',1,'{"text":"staging","trail":[["Bash","./db.sh migrate","failed"],["Bash","./db.sh upgrade","empty"]]}');
CREATE INDEX words_by_source ON words (source);
COMMIT;
PRAGMA user_version = 1;
