-- Validation of full fits, thresholds for AOIs, examples cut from fixations, and a new recipe for features
-- depends: 0001_initial

-- migrate: apply

ALTER TABLE aois ADD green_from double precision CHECK (green_from BETWEEN 0.5 AND 1);

ALTER TABLE example_images
    -- As shares of the frame. Only an example that was cut from a fixation has them, and a still.
    ADD gaze_x double precision,
    ADD gaze_y double precision,
    -- A person has said that it is no slip.
    ADD kept boolean NOT NULL DEFAULT false;
CREATE INDEX ON example_images (project_id, created_at) WHERE NOT embedded;

-- The `examples_revision` at which a recording last joined or left those that the model learns from.
ALTER TABLE projects ADD recordings_revision bigint NOT NULL DEFAULT 0;

ALTER TABLE model_versions
    -- False if most labels and example images were not embedded yet.
    ADD saw_most_examples boolean NOT NULL DEFAULT true,
    -- A quick update that has learned much that the last full fit had not.
    ADD outgrew_full_fit boolean NOT NULL DEFAULT false;

CREATE TABLE full_fits (
    model_id bigint NOT NULL,
    number integer NOT NULL,
    last_event bigint NOT NULL,
    -- Those that had examples.
    aoi_ids bigint[] NOT NULL,
    reliable_aoi_ids bigint[] NOT NULL,
    -- Null if nothing could be held out.
    accuracy double precision,
    macro_f1 double precision,
    -- The model server's Validation message. Only a model's last full fit keeps it.
    validation bytea,
    PRIMARY KEY (model_id, number),
    FOREIGN KEY (model_id, number) REFERENCES model_versions ON DELETE CASCADE
);

-- The model server reads neither the old features nor the old weights. Suggestions stay until new ones are made.
INSERT INTO discarded_blobs
    SELECT format('%s/recordings/%s/%s/features/dinov2-s-reg4-238px-v2/', project_id, id, revision), now()
    FROM recordings WHERE state <> 'failed'
    UNION ALL
    SELECT format('%s/examples/%s/features/dinov2-s-reg4-238px-v2', project_id, id), now() FROM example_images
    ON CONFLICT DO NOTHING;
UPDATE recordings SET embedded_count = 0;
UPDATE example_images SET embedded = false;
UPDATE models SET current_version = NULL;
UPDATE projects SET examples_revision = examples_revision + 1 WHERE examples_revision > 0;

-- migrate: rollback
