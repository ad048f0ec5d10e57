-- +goose Up
CREATE TABLE datasets (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    row_count   BIGINT NOT NULL,
    created_at  BIGINT NOT NULL, -- seconds since 1970
    delete_hash BYTEA NOT NULL,
    encoding    BIGINT NOT NULL,
    size        BIGINT NOT NULL,
    checksum    BIGINT NOT NULL
);

CREATE TABLE chunks (
    dataset_id TEXT NOT NULL REFERENCES datasets (id) ON DELETE CASCADE,
    position   BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (dataset_id, position)
);

-- Scores hardly compress, so trying only costs time.
ALTER TABLE chunks ALTER COLUMN data SET STORAGE EXTERNAL;
