-- Times are milliseconds since 1970.
CREATE TABLE session (
    id      INTEGER PRIMARY KEY,
    agent   TEXT NOT NULL,
    folder  TEXT NOT NULL,
    started INTEGER NOT NULL,
    title   TEXT NOT NULL,
    -- JSON, for a session whose agent runs inside Errand.
    conversation TEXT
) STRICT;

CREATE TABLE step (
    session INTEGER NOT NULL REFERENCES session (id) ON DELETE CASCADE,
    number  INTEGER NOT NULL,
    started INTEGER NOT NULL,
    tool    TEXT NOT NULL,
    status  TEXT NOT NULL,
    line    TEXT NOT NULL,
    details TEXT NOT NULL,
    ended   INTEGER NOT NULL,
    findings TEXT,
    PRIMARY KEY (session, number)
) STRICT;

CREATE TABLE picture (
    session INTEGER NOT NULL,
    step    INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    touched INTEGER NOT NULL,
    jpeg    BLOB NOT NULL,
    PRIMARY KEY (session, step),
    FOREIGN KEY (session, step) REFERENCES step (session, number) ON DELETE CASCADE
) STRICT;

CREATE TABLE icon (
    origin  TEXT PRIMARY KEY,
    fetched INTEGER NOT NULL,
    -- Empty if the site has none.
    png     BLOB NOT NULL
) STRICT;
