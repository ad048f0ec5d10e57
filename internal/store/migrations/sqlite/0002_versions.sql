-- +goose Up
-- A dataset with no row here is the only version of its series. A row outlives its dataset, so that
-- a link to the latest version still leads on, until the whole series is gone.
CREATE TABLE roclab_versions (
    id             TEXT PRIMARY KEY,
    series         TEXT NOT NULL, -- the first version's id
    number         INTEGER NOT NULL,
    options        TEXT NOT NULL, -- how its file was read, as a query
    attempt        TEXT NOT NULL, -- the Idempotency-Key that it came with
    key_generation INTEGER NOT NULL,
    UNIQUE (series, number)
) STRICT;

-- What a history shows of one version under one view. It can be worked out again.
CREATE TABLE roclab_snapshots (
    dataset_id TEXT NOT NULL REFERENCES datasets (id) ON DELETE CASCADE,
    question   TEXT NOT NULL,
    made_at    INTEGER NOT NULL, -- microseconds since 1970
    data       BLOB NOT NULL,
    PRIMARY KEY (dataset_id, question)
) STRICT;
