-- +goose Up
-- The row of a series' first version says whether anyone may cut its rows.
ALTER TABLE roclab_versions ADD COLUMN is_public INTEGER NOT NULL DEFAULT 0;

-- This tells a request that is sent again from another one with the same attempt.
ALTER TABLE roclab_versions ADD COLUMN digest TEXT NOT NULL DEFAULT '';
