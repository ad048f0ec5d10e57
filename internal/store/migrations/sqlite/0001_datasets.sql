-- +goose Up
CREATE TABLE datasets (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    row_count   INTEGER NOT NULL,
    created_at  INTEGER NOT NULL, -- seconds since 1970
    delete_hash BLOB NOT NULL,
    encoding    INTEGER NOT NULL,
    size        INTEGER NOT NULL,
    checksum    INTEGER NOT NULL
) STRICT;

CREATE TABLE chunks (
    dataset_id TEXT NOT NULL REFERENCES datasets (id) ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (dataset_id, position)
) STRICT;
