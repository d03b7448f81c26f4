-- Blind checks, automatic labels, what the queue holds for whom, and the estimated accuracy
-- depends: 0002_validation

-- migrate: apply

ALTER TABLE projects ADD target double precision NOT NULL DEFAULT 0.95;

-- The mean confidence for the fixations that no person had labelled.
ALTER TABLE model_versions ADD estimated_accuracy double precision;

ALTER TABLE suggestions
    -- A byte for each fixation: how like the one before it looks.
    ADD likeness bytea NOT NULL DEFAULT '',
    -- This recording's part of `estimated_accuracy`.
    ADD rest_count integer NOT NULL DEFAULT 0,
    ADD confidence_sum double precision NOT NULL DEFAULT 0;
-- They stay, and are made again with the new columns.
UPDATE suggestions SET embedded_count = 0;

CREATE TABLE claims (
    fixation_id bigint PRIMARY KEY REFERENCES fixations ON DELETE CASCADE,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users,
    seat text NOT NULL,
    until timestamptz NOT NULL
);
CREATE INDEX ON claims (project_id);

CREATE TABLE checks (
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    number integer NOT NULL,
    user_id uuid NOT NULL REFERENCES users,
    -- Null for the whole study.
    aoi_id bigint REFERENCES aois,
    state text NOT NULL DEFAULT 'first_look'
        CHECK (state IN ('first_look', 'second_look', 'passed', 'failed', 'cancelled', 'withdrawn')),
    model_version integer,
    -- The set holds the bulk and automatic labels up to this event.
    last_event bigint NOT NULL,
    plan jsonb NOT NULL,
    -- What must not change under it: by id, each AOI's definition and each recording's revision.
    definitions jsonb NOT NULL,
    revisions jsonb NOT NULL,
    -- By AOI id, its share of the set.
    set_counts jsonb NOT NULL,
    -- The set's suggestions, until it is over.
    fixation_ids bigint[] NOT NULL,
    aoi_ids bigint[] NOT NULL,
    result jsonb,
    withdrawn_aoi_ids bigint[] NOT NULL DEFAULT '{}',
    started_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz,
    PRIMARY KEY (project_id, number)
);
CREATE UNIQUE INDEX ON checks (project_id) WHERE finished_at IS NULL;

-- The sample. Its answers are labels in the layers `check N look 1` and `check N look 2`.
CREATE TABLE check_items (
    project_id uuid NOT NULL,
    check_number integer NOT NULL,
    fixation_id bigint NOT NULL REFERENCES fixations ON DELETE CASCADE,
    aoi_id bigint NOT NULL REFERENCES aois,
    -- Offered beside `aoi_id` at the second look.
    rival_aoi_id bigint NOT NULL REFERENCES aois,
    first_rank integer NOT NULL,
    -- Null if it gets no second look.
    second_rank integer,
    PRIMARY KEY (project_id, check_number, fixation_id),
    FOREIGN KEY (project_id, check_number) REFERENCES checks ON DELETE CASCADE
);
CREATE INDEX ON check_items (fixation_id);

-- The check that accepted an automatic label.
ALTER TABLE label_events ADD check_number integer;
ALTER TABLE labels ADD check_number integer;

-- With the newest passed check whose set held the label, unless a later check of it found it under that target.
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
        WHEN l.source IN ('bulk', 'automatic') AND l.fixation_id NOT IN (SELECT id FROM fixations WHERE frame IS NULL)
        THEN (
            SELECT max(c.number) FROM passed c
            WHERE c.project_id = l.project_id AND coalesce(c.aoi_id, l.aoi_id) = l.aoi_id
              AND (l.event_number <= c.last_event OR l.check_number = c.number)
              AND NOT ARRAY[0, l.aoi_id] && c.refuted_aoi_ids
        )
    END AS covering_check
    FROM labels l JOIN aois a ON a.id = l.aoi_id WHERE l.layer = 'main' AND a.removed_at IS NULL;

-- migrate: rollback
