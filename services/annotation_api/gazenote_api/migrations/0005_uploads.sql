-- Uploads that resume in the middle of a file, and that are not sent again
-- depends: 0004_sources

-- migrate: apply

ALTER TABLE uploads
    ADD user_id uuid REFERENCES users ON DELETE SET NULL,
    -- Of the paths and sizes, by which the same files are known when they come again.
    ADD listing_digest text,
    -- Once done, the CRC-32 of each file.
    ADD checksums bigint[],
    -- A finished upload of the same listing. Its files are only compared, and nothing is stored.
    ADD repeats uuid REFERENCES uploads ON DELETE CASCADE,
    -- What the client calls the recordings, by their places in the upload.
    ADD names jsonb NOT NULL DEFAULT '{}';
CREATE INDEX ON uploads (project_id, listing_digest);

ALTER TABLE upload_files
    -- How much of its start is stored, and the CRC-32 of that.
    ADD received_bytes bigint NOT NULL DEFAULT 0,
    ADD checksum bigint NOT NULL DEFAULT 0,
    ADD touched_at timestamptz NOT NULL DEFAULT '-infinity';
UPDATE upload_files SET received_bytes = size WHERE received;

-- migrate: rollback
