-- What follows from trials and exclusions
-- depends: 0004_sources

-- migrate: apply

UPDATE intervals SET reason = '' WHERE reason IS NULL;
ALTER TABLE intervals
    ALTER reason SET DEFAULT '',
    ALTER reason SET NOT NULL,
    -- The recording's shift that its times hold. Only one that was made from events has it, and moves with them.
    ADD shift_ms double precision,
    -- Whether it reaches from the recording's start and to its end, wherever a revision puts those.
    ADD from_start boolean NOT NULL DEFAULT false,
    ADD to_end boolean NOT NULL DEFAULT false,
    ADD fixation_count integer NOT NULL DEFAULT 0,
    -- Its first fixation, and the one after its last.
    ADD first_position integer NOT NULL DEFAULT 0,
    ADD stop_position integer NOT NULL DEFAULT 0;

-- These repeat what the intervals say, so that no read has to compare times. `store/intervals.py` keeps them true.
ALTER TABLE fixations ADD excluded boolean NOT NULL DEFAULT false;
ALTER TABLE labels ADD excluded boolean NOT NULL DEFAULT false;
ALTER TABLE recordings
    -- Ascending, as little-endian int32.
    ADD excluded_positions bytea NOT NULL DEFAULT '',
    ADD exclusion_digest text GENERATED ALWAYS AS (md5(excluded_positions)) STORED;

-- By recording id, the `exclusion_digest` that must not change under it.
ALTER TABLE checks ADD exclusions jsonb NOT NULL DEFAULT '{}';
UPDATE checks
    SET exclusions = (SELECT coalesce(jsonb_object_agg(id, md5('')), '{}') FROM jsonb_object_keys(revisions) id);

DROP VIEW training_labels, live_labels, checked_labels;

CREATE VIEW live_labels AS
    SELECT l.*, a.kind AS aoi_kind FROM labels l JOIN aois a ON a.id = l.aoi_id
    WHERE l.layer = 'main' AND a.removed_at IS NULL AND NOT l.excluded;

CREATE VIEW training_labels AS
    SELECT * FROM live_labels WHERE aoi_kind <> 'uncodable' AND source <> 'automatic';

-- As before, and with the labels in exclusions, which no check covers.
CREATE VIEW checked_labels AS
    WITH passed AS MATERIALIZED (
        SELECT project_id, number, aoi_id, last_event, ARRAY(
            SELECT coalesce(later.aoi_id, 0) FROM checks later
            WHERE later.project_id = c.project_id AND later.number > c.number AND later.state = 'failed'
              AND later.result -> 'accuracy' < c.plan -> 'target'
        ) AS refuted_aoi_ids -- 0 for all
        FROM checks c WHERE state = 'passed'
    )
    SELECT l.*, CASE
        WHEN l.source IN ('bulk', 'automatic') AND NOT l.excluded
            AND l.fixation_id NOT IN (SELECT id FROM fixations WHERE frame IS NULL)
        THEN (
            SELECT max(c.number) FROM passed c
            WHERE c.project_id = l.project_id AND coalesce(c.aoi_id, l.aoi_id) = l.aoi_id
              AND (l.event_number <= c.last_event OR l.check_number = c.number)
              AND NOT ARRAY[0, l.aoi_id] && c.refuted_aoi_ids
        )
    END AS covering_check
    FROM labels l JOIN aois a ON a.id = l.aoi_id WHERE l.layer = 'main' AND a.removed_at IS NULL;

-- migrate: rollback
