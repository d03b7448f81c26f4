-- Videos in several parts, vendors' events and participants, and revisions of a recording's fixations
-- depends: 0003_review

-- migrate: apply

-- Of the vendor's name or id for them, so that their next recording gets the same pseudonym.
ALTER TABLE participants ADD digest text;
CREATE UNIQUE INDEX ON participants (project_id, digest);

ALTER TABLE recordings
    -- A list of `extraction.StoredVideo`.
    ADD videos jsonb NOT NULL DEFAULT '[]',
    ADD video_fingerprint text,
    -- An `extraction.Source`.
    ADD source jsonb NOT NULL DEFAULT '{}',
    -- The current revision's `FixationSettings`, and the revision in which its fixations were imported or detected.
    ADD settings jsonb NOT NULL DEFAULT '{}',
    ADD found_in integer NOT NULL DEFAULT 1,
    ADD revision_warnings text[] NOT NULL DEFAULT '{}',
    -- A number is never used again: a job that was given up may still be writing under it.
    ADD last_revision integer NOT NULL DEFAULT 1,
    ADD excluded_count integer NOT NULL DEFAULT 0;
UPDATE recordings
    SET videos = jsonb_build_array(jsonb_build_object('key', source_files ->> video_path, 'path', video_path))
    WHERE video_path IS NOT NULL;
UPDATE jobs SET task = task - 'video_key' - 'video_path' || jsonb_build_object('videos', r.videos)
    FROM recordings r WHERE r.id = subject_id AND task ? 'video_key';

DROP VIEW stale_recordings;
ALTER TABLE recordings DROP video_path;
CREATE VIEW stale_recordings AS
    SELECT r.*, s.made_at AS suggested_at FROM recordings r
    JOIN annotation_models m ON m.project_id = r.project_id AND m.current_version IS NOT NULL
    LEFT JOIN suggestions s ON s.recording_id = r.id AND s.revision = r.revision
    WHERE r.state <> 'failed'
      AND (s.recording_id IS NULL OR s.model_version < m.current_version OR s.embedded_count < r.embedded_count);

-- `time_ms` is as imported. The recording's `shift_ms` adds to it.
CREATE TABLE recording_events (
    recording_id uuid NOT NULL REFERENCES recordings ON DELETE CASCADE,
    position integer NOT NULL,
    name text NOT NULL,
    time_ms double precision NOT NULL,
    vendor_time text NOT NULL,
    PRIMARY KEY (recording_id, position)
);

CREATE TABLE pending_revisions (
    recording_id uuid PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
    number integer NOT NULL,
    -- Labels move in their name.
    user_id uuid NOT NULL REFERENCES users,
    settings jsonb NOT NULL,
    found_in integer NOT NULL,
    state text NOT NULL DEFAULT 'detecting' CHECK (state IN ('detecting', 'proposed', 'extracting', 'failed')),
    error text,
    fixation_count integer NOT NULL DEFAULT 0,
    extracted_count integer NOT NULL DEFAULT 0
);

-- migrate: rollback
