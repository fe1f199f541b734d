-- Version 1 of a server's data.

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('student', 'teacher')),
    code TEXT NOT NULL UNIQUE,
    -- What a browser's cookie holds. It is replaced together with the code.
    session TEXT NOT NULL UNIQUE,
    roster_key TEXT,
    -- Whoever is taken off the roster keeps their work, in case they are put back.
    is_listed INTEGER NOT NULL DEFAULT 1,
    extra_minutes INTEGER NOT NULL DEFAULT 0
);

-- The problems as they were last read. The verdicts of the attempts hold for these digests.
CREATE TABLE problems (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL
);

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people,
    problem TEXT NOT NULL,
    -- In seconds since 1970, in UTC.
    sent_at INTEGER NOT NULL,
    stage TEXT NOT NULL DEFAULT 'queued' CHECK (stage IN ('queued', 'judged', 'explained')),
    -- The verdict and the score of its run, as JSON.
    outcome TEXT
);
CREATE INDEX attempts_by_person ON attempts (person);

-- The bulk of an attempt lies apart, so that lists of attempts are quick.
CREATE TABLE sources (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    file TEXT NOT NULL,
    language TEXT NOT NULL,
    bytes BLOB NOT NULL
);

-- Each is a run of the JSON report.
CREATE TABLE runs (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    json TEXT NOT NULL
);

CREATE TABLE marks (
    person INTEGER NOT NULL REFERENCES people,
    problem TEXT NOT NULL,
    score REAL,
    comment TEXT NOT NULL,
    PRIMARY KEY (person, problem)
);

PRAGMA user_version = 1;
