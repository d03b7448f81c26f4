-- The first schema
-- depends:

-- migrate: apply

CREATE TABLE teams (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL UNIQUE
);

CREATE TABLE users (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL UNIQUE
);

CREATE TABLE memberships (
    team_id uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users,
    role text NOT NULL CHECK (role IN ('viewer', 'annotator', 'reviewer', 'admin')),
    PRIMARY KEY (user_id, team_id)
);

CREATE TABLE tokens (
    hash bytea PRIMARY KEY,
    user_id uuid NOT NULL REFERENCES users,
    kind text NOT NULL CHECK (kind IN ('owner', 'session')),
    -- A session ends with the token that it was opened with.
    opened_with bytea REFERENCES tokens ON DELETE CASCADE,
    expires_at timestamptz NOT NULL DEFAULT 'infinity'
);

CREATE TABLE projects (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    team_id uuid NOT NULL REFERENCES teams,
    name text NOT NULL,
    assisted boolean NOT NULL DEFAULT true,
    retrain_every integer NOT NULL DEFAULT 10,
    last_event bigint NOT NULL DEFAULT 0,
    -- Goes up whenever what the model should learn from changes: labels, AOIs, example images, features.
    examples_revision bigint NOT NULL DEFAULT 0,
    examples_changed_at timestamptz NOT NULL DEFAULT now(),
    full_fit_wanted_until timestamptz NOT NULL DEFAULT '-infinity',
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX project_name ON projects (team_id, lower(name));

CREATE TABLE participants (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    pseudonym text NOT NULL,
    attributes jsonb NOT NULL DEFAULT '{}',
    UNIQUE (project_id, pseudonym)
);

CREATE TABLE uploads (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    name text,
    folder text NOT NULL,
    state text NOT NULL DEFAULT 'receiving' CHECK (state IN ('receiving', 'scanning', 'done')),
    outcomes jsonb NOT NULL DEFAULT '[]',
    touched_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON uploads (project_id) WHERE state <> 'done';

CREATE TABLE upload_files (
    upload_id uuid NOT NULL REFERENCES uploads ON DELETE CASCADE,
    index integer NOT NULL,
    path text NOT NULL,
    size bigint NOT NULL,
    received boolean NOT NULL DEFAULT false,
    PRIMARY KEY (upload_id, index)
);

-- A failed recording is only a name and a cause: it has no fingerprint, files or fixations.
CREATE TABLE recordings (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    participant_id uuid REFERENCES participants,
    name text NOT NULL,
    state text NOT NULL CHECK (state IN ('extracting', 'ready', 'failed')),
    error text,
    warnings text[] NOT NULL DEFAULT '{}',
    fingerprint text,
    format text NOT NULL DEFAULT '',
    -- The uploaded files: relative path to blob key.
    source_files jsonb NOT NULL DEFAULT '{}',
    video_path text,
    playback text NOT NULL DEFAULT 'waiting' CHECK (playback IN ('waiting', 'ready', 'failed')),
    playback_key text,
    width_px integer NOT NULL DEFAULT 0,
    height_px integer NOT NULL DEFAULT 0,
    frame_count integer NOT NULL DEFAULT 0,
    duration_ms double precision NOT NULL DEFAULT 0,
    revision integer NOT NULL DEFAULT 1,
    fixation_count integer NOT NULL DEFAULT 0,
    -- How many fixations, from the first on, have stills and crops, and how many have features.
    extracted_count integer NOT NULL DEFAULT 0,
    embedded_count integer NOT NULL DEFAULT 0,
    open_until timestamptz NOT NULL DEFAULT '-infinity',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (project_id, fingerprint)
);
CREATE UNIQUE INDEX recording_name ON recordings (project_id, lower(name)) WHERE state <> 'failed';

CREATE TABLE intervals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    recording_id uuid NOT NULL REFERENCES recordings ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('trial', 'exclusion')),
    name text NOT NULL,
    reason text,
    start_ms double precision NOT NULL,
    end_ms double precision NOT NULL CHECK (end_ms > start_ms)
);
CREATE INDEX ON intervals (recording_id);

CREATE TABLE fixations (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    recording_id uuid NOT NULL REFERENCES recordings ON DELETE CASCADE,
    revision integer NOT NULL,
    position integer NOT NULL,
    vendor_id text NOT NULL,
    vendor_start text NOT NULL,
    vendor_end text NOT NULL,
    start_ms double precision NOT NULL,
    end_ms double precision NOT NULL,
    x_px double precision NOT NULL,
    y_px double precision NOT NULL,
    frame integer,
    UNIQUE (recording_id, revision, position)
);
CREATE INDEX ON fixations (recording_id) WHERE frame IS NULL;

CREATE VIEW current_fixations AS
    SELECT f.*, r.project_id FROM fixations f JOIN recordings r ON r.id = f.recording_id AND r.revision = f.revision;

CREATE TABLE aois (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind text NOT NULL DEFAULT 'custom' CHECK (kind IN ('custom', 'background', 'uncodable')),
    name text NOT NULL,
    colour text NOT NULL,
    key text,
    definition text NOT NULL DEFAULT '',
    removed_at timestamptz
);
CREATE INDEX ON aois (project_id);
CREATE UNIQUE INDEX aoi_name ON aois (project_id, lower(name)) WHERE removed_at IS NULL;
CREATE UNIQUE INDEX aoi_key ON aois (project_id, key) WHERE removed_at IS NULL;

CREATE TABLE example_images (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    aoi_id bigint NOT NULL REFERENCES aois ON DELETE CASCADE,
    -- Of the picture, so that sending it again stores it once.
    digest bytea NOT NULL,
    embedded boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX ON example_images (project_id, aoi_id, digest);

-- One thing that a user did. The key is the client's, so that a retry is stored once.
CREATE TABLE actions (
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    key uuid NOT NULL,
    user_id uuid NOT NULL REFERENCES users,
    undoes uuid,
    decision_ms integer,
    assisted boolean,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (project_id, key)
);

CREATE TYPE label_source AS ENUM ('typed', 'confirmed', 'bulk', 'imported', 'automatic');
-- In rising order: a label replaces only one of the same or a lower authority.
CREATE TYPE label_authority AS ENUM ('automatic', 'person', 'reviewer');

CREATE TABLE label_events (
    project_id uuid NOT NULL,
    number bigint NOT NULL,
    action_key uuid NOT NULL,
    fixation_id bigint NOT NULL REFERENCES fixations,
    -- 'main', or the name of a blind coder's or a check's layer.
    layer text NOT NULL DEFAULT 'main',
    -- Null clears the label.
    aoi_id bigint REFERENCES aois,
    source label_source NOT NULL,
    authority label_authority NOT NULL DEFAULT 'person',
    -- The event that held the label until then, to which an undo returns.
    replaces bigint,
    PRIMARY KEY (project_id, number),
    FOREIGN KEY (project_id, action_key) REFERENCES actions ON DELETE CASCADE
);
CREATE INDEX ON label_events (fixation_id);
CREATE INDEX ON label_events (action_key);

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN RAISE EXCEPTION ''label events are append-only''; END';
CREATE TRIGGER append_only BEFORE UPDATE ON label_events EXECUTE FUNCTION refuse_rewrite();

-- The event that counts for each fixation. A cleared label stays as a row, so that browsers can catch up on it.
CREATE TABLE labels (
    fixation_id bigint NOT NULL REFERENCES fixations,
    layer text NOT NULL,
    project_id uuid NOT NULL,
    recording_id uuid NOT NULL,
    position integer NOT NULL,
    aoi_id bigint,
    source label_source NOT NULL,
    authority label_authority NOT NULL,
    event_number bigint NOT NULL,
    PRIMARY KEY (fixation_id, layer)
);
CREATE INDEX ON labels (recording_id, event_number);
CREATE INDEX ON labels (project_id, aoi_id);

CREATE VIEW live_labels AS
    SELECT l.*, a.kind AS aoi_kind FROM labels l JOIN aois a ON a.id = l.aoi_id
    WHERE l.layer = 'main' AND a.removed_at IS NULL;

CREATE VIEW training_labels AS
    SELECT * FROM live_labels WHERE aoi_kind <> 'uncodable' AND source <> 'automatic';

CREATE TABLE flags (
    fixation_id bigint PRIMARY KEY REFERENCES fixations ON DELETE CASCADE,
    user_id uuid NOT NULL REFERENCES users,
    note text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE models (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    name text NOT NULL,
    current_version integer,
    -- What the last training saw, even if that was too little to make a version.
    examples_revision bigint NOT NULL DEFAULT 0,
    last_event bigint NOT NULL DEFAULT 0,
    saw_all_examples boolean NOT NULL DEFAULT true,
    UNIQUE (project_id, name)
);

CREATE TABLE model_versions (
    model_id bigint NOT NULL REFERENCES models ON DELETE CASCADE,
    number integer NOT NULL,
    -- The model server's name for it. Null once its weights are discarded.
    weights text,
    full_fit boolean NOT NULL,
    examples_revision bigint NOT NULL,
    saw_all_examples boolean NOT NULL,
    example_count integer NOT NULL,
    pinned boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (model_id, number)
);

-- The model that a project's labels train, with its current version if it has one.
CREATE VIEW annotation_models AS
    SELECT m.*, v.weights, v.full_fit, v.example_count FROM models m
    LEFT JOIN model_versions v ON v.model_id = m.id AND v.number = m.current_version
    WHERE m.name = 'annotation';

CREATE TABLE suggestions (
    recording_id uuid PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
    revision integer NOT NULL,
    model_id bigint NOT NULL,
    model_version integer NOT NULL,
    embedded_count integer NOT NULL,
    aoi_ids bigint[] NOT NULL,
    rank_count integer NOT NULL,
    -- Little-endian [fixation, rank]: int16 indices into aoi_ids (-1 for none), and float32.
    aoi_indices bytea NOT NULL,
    probabilities bytea NOT NULL,
    made_at timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (model_id, model_version) REFERENCES model_versions ON DELETE CASCADE
);
ALTER TABLE suggestions ALTER aoi_indices SET STORAGE EXTERNAL, ALTER probabilities SET STORAGE EXTERNAL;

CREATE VIEW stale_recordings AS
    SELECT r.*, s.made_at AS suggested_at FROM recordings r
    JOIN annotation_models m ON m.project_id = r.project_id AND m.current_version IS NOT NULL
    LEFT JOIN suggestions s ON s.recording_id = r.id AND s.revision = r.revision
    WHERE r.state = 'ready'
      AND (s.recording_id IS NULL OR s.model_version < m.current_version OR s.embedded_count < r.embedded_count);

-- A job that succeeds is deleted. `due_at` ends a running job's lease, or says when to offer a waiting one again.
CREATE TABLE jobs (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind text NOT NULL,
    subject_id uuid NOT NULL,
    -- Only for the frame extractor's jobs.
    task jsonb,
    state text NOT NULL CHECK (state IN ('queued', 'running', 'failed')),
    attempt integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL,
    error text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (subject_id, kind)
);

CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    subject text NOT NULL,
    payload text NOT NULL
);

-- Blobs that nothing refers to any more. A key that ends in a slash stands for all below it.
CREATE TABLE discarded_blobs (
    key text PRIMARY KEY,
    due_at timestamptz NOT NULL
);

-- migrate: rollback
