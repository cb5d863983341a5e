"""The tables of a store, and the version of their format."""

FORMAT = 1
MIGRATIONS: dict[int, str] = {}
"""The SQL that takes a store from each earlier format to the next."""

# No table has a key: an index would triple the time of a bulk insert, and writers hold a lock anyway.
TABLES = """
CREATE TABLE meta (key VARCHAR NOT NULL, value VARCHAR NOT NULL);  -- values are JSON

CREATE TABLE papers (
    position   INTEGER NOT NULL,  -- 0, 1, 2... in order of arrival; the paper's row in the index
    paper_id   VARCHAR NOT NULL,
    title      VARCHAR NOT NULL,
    abstract   VARCHAR NOT NULL,  -- '' when there is none
    year       INTEGER,
    published  DATE,
    authors    VARCHAR[] NOT NULL,
    categories VARCHAR[] NOT NULL,
    doi        VARCHAR,
    url        VARCHAR,
    vector     FLOAT[],           -- an embedding that came with the paper
    revision   INTEGER NOT NULL   -- the import that last added or changed the row: 1, 2, 3...
);

CREATE TABLE aliases (alias VARCHAR NOT NULL, paper_id VARCHAR NOT NULL);  -- ids of merged duplicates

CREATE TABLE feeds (scope VARCHAR NOT NULL, feed_id VARCHAR NOT NULL);

CREATE TABLE events (
    seq        BIGINT NOT NULL,   -- order of arrival
    event_id   VARCHAR NOT NULL,  -- unique within its feed
    scope      VARCHAR NOT NULL,  -- what is being taught: feed, facet, photo or study
    feed_id    VARCHAR NOT NULL,
    kind       VARCHAR NOT NULL,  -- rating, advice, withdrawal, setting, undo, redo or impression
    paper_id   VARCHAR,           -- what was rated, or the paper that advice was given on
    term       VARCHAR,
    label      TINYINT,           -- +1 or -1
    strength   DOUBLE,            -- of this piece of advice, as a multiple of its feed's; NULL is 1
    target     VARCHAR,           -- the event_id that an undo or redo acts on, or a copied action's origin
    detail     VARCHAR,           -- JSON: a setting's new values, or what an impression showed
    time       TIMESTAMP,         -- UTC
    source     VARCHAR NOT NULL   -- 'live', or the name of the imported file
);

CREATE TABLE runs (
    run_id      VARCHAR NOT NULL,
    kind        VARCHAR NOT NULL,
    settings    VARCHAR NOT NULL,  -- JSON
    fingerprint VARCHAR NOT NULL,  -- of the papers, the index and the log
    generation  INTEGER NOT NULL,
    version     VARCHAR NOT NULL,
    created     TIMESTAMP NOT NULL,
    result      BLOB NOT NULL      -- Parquet
);
"""
