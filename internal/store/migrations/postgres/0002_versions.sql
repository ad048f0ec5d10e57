-- +goose Up
-- The names have a prefix, since the schema may be shared with another program.
-- A dataset with no row here is the only version of its series. A row outlives its dataset, so that
-- a link to the latest version still leads on, until the whole series is gone.
CREATE TABLE roclab_versions (
    id             TEXT PRIMARY KEY,
    series         TEXT NOT NULL, -- the first version's id
    number         BIGINT NOT NULL,
    options        TEXT NOT NULL, -- how its file was read, as a query
    attempt        TEXT NOT NULL, -- the Idempotency-Key that it came with
    key_generation BIGINT NOT NULL,
    UNIQUE (series, number)
);

-- What a history shows of one version under one view. It can be worked out again.
CREATE TABLE roclab_snapshots (
    dataset_id TEXT NOT NULL REFERENCES datasets (id) ON DELETE CASCADE,
    question   TEXT NOT NULL,
    made_at    BIGINT NOT NULL, -- microseconds since 1970
    data       BYTEA NOT NULL,
    PRIMARY KEY (dataset_id, question)
);
