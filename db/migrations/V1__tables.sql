-- The service passes whole rows of these tables to holdfast.write_step, so the order of their columns matters.

CREATE TABLE holdfast.lock (
    name            text COLLATE "C" PRIMARY KEY,
    version         bigint      NOT NULL,
    used_at         timestamptz NOT NULL,
    creator         text,
    pinned          boolean,
    policy          text,
    permits         integer,
    lock_delay_ms   bigint,
    max_hold_ms     bigint,
    recall_grace_ms bigint,
    next_number     bigint      NOT NULL,
    last_fence      bigint      NOT NULL,
    last_client_id  text        NOT NULL,
    delayed_until   timestamptz,
    watched_until   timestamptz,
    called_id       bigint,
    due_at          timestamptz,
    -- One holder, with the columns of holdfast.sequencer.
    number          bigint,
    id              bigint,
    joined_at       timestamptz,
    client_id       text,
    client_name     text,
    claim_id        text,
    owner           text,
    note            text,
    shared          boolean,
    lease_id        bigint,
    min_hold_ms     bigint,
    cached          boolean,
    detect_deadlock boolean,
    group_digest    bigint,
    keeps_place     boolean,
    ttl_ms          bigint,
    expires_at      timestamptz,
    code            bigint,
    wait_until      timestamptz,
    grace_until     timestamptz,
    fence           bigint,
    granted_at      timestamptz,
    recalled_at     timestamptz,
    in_use          boolean,
    evicted_by      text,
    evict_now       boolean,
    evict_applied   boolean
) WITH (fillfactor = 60, autovacuum_vacuum_scale_factor = 0.1);

CREATE INDEX lock_due ON holdfast.lock (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX lock_lease ON holdfast.lock (lease_id) WHERE lease_id IS NOT NULL;

COMMENT ON TABLE holdfast.lock IS 'One row for each name, with one of its holders, so that an uncontended call is one heap-only update.';
COMMENT ON COLUMN holdfast.lock.version IS 'A random stamp, replaced by every change to this row or to its sequencers.';
COMMENT ON COLUMN holdfast.lock.creator IS 'Null if the lock does not exist: the row then only keeps its last fence, or a watch.';
COMMENT ON COLUMN holdfast.lock.due_at IS 'When the lock needs a look even if no call comes. Set while someone is in line or watching.';
COMMENT ON COLUMN holdfast.lock.lease_id IS 'Kept after a release, because changing an indexed column would rule out a heap-only update.';

CREATE TABLE holdfast.sequencer (
    lock_name       text COLLATE "C" NOT NULL,
    number          bigint      NOT NULL,
    id              bigint      NOT NULL,
    joined_at       timestamptz NOT NULL,
    client_id       text        NOT NULL,
    client_name     text,
    claim_id        text,
    owner           text,
    note            text,
    shared          boolean,
    lease_id        bigint,
    min_hold_ms     bigint,
    cached          boolean,
    detect_deadlock boolean,
    group_digest    bigint,
    keeps_place     boolean,
    ttl_ms          bigint,
    expires_at      timestamptz,
    code            bigint,
    wait_until      timestamptz,
    grace_until     timestamptz,
    fence           bigint,
    granted_at      timestamptz,
    recalled_at     timestamptz,
    in_use          boolean,
    evicted_by      text,
    evict_now       boolean,
    evict_applied   boolean,
    stamp           bigint,
    PRIMARY KEY (lock_name, number),
    CHECK (expires_at IS NOT NULL OR lease_id IS NOT NULL),
    CHECK (fence IS NULL OR wait_until IS NULL)
) WITH (fillfactor = 70);

CREATE INDEX sequencer_lease ON holdfast.sequencer (lease_id) WHERE lease_id IS NOT NULL;
CREATE INDEX sequencer_detecting ON holdfast.sequencer (lock_name) WHERE detect_deadlock;

COMMENT ON TABLE holdfast.sequencer IS 'The rest of each line. Null stands for false and for zero.';
COMMENT ON COLUMN holdfast.sequencer.stamp IS 'Replaced by every change to this row, so that a long line need not be read whole again.';
COMMENT ON COLUMN holdfast.sequencer.expires_at IS 'Its own expiry; on a shared lease, a cap that renewals do not pass.';

CREATE TABLE holdfast.lease (
    id         bigint PRIMARY KEY,
    client_id  text        NOT NULL,
    ttl_ms     bigint      NOT NULL,
    expires_at timestamptz NOT NULL,
    ending     text CHECK (ending IN ('expired', 'deleted'))
) WITH (fillfactor = 50);

CREATE INDEX lease_client ON holdfast.lease (client_id);

COMMENT ON TABLE holdfast.lease IS 'Shared leases. One is over only when its ending is written; its row goes once its sequencers have ended.';

CREATE TABLE holdfast.uncovered (
    lease_id     bigint,
    sequencer_id bigint,
    lock_name    text COLLATE "C" NOT NULL,
    number       bigint           NOT NULL,
    claim_id     text,
    evicted      boolean,
    expires_at   timestamptz,
    PRIMARY KEY (lease_id, sequencer_id)
);

COMMENT ON TABLE holdfast.uncovered IS 'Sequencers that their lease extends only up to a cap. Written under the lease''s row lock.';

CREATE TABLE holdfast.finished_hold (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    lock_name   text COLLATE "C" NOT NULL,
    number      bigint           NOT NULL,
    fence       bigint           NOT NULL,
    shared      boolean,
    client_id   text             NOT NULL,
    client_name text,
    owner       text,
    note        text,
    joined_at   timestamptz      NOT NULL,
    granted_at  timestamptz      NOT NULL,
    ended_at    timestamptz      NOT NULL,
    ending      text             NOT NULL,
    evicted_by  text
);

CREATE INDEX finished_hold_lock ON holdfast.finished_hold (lock_name, id);

COMMENT ON TABLE holdfast.finished_hold IS 'One row for each hold that is over, pruned to the retention settings.';

CREATE UNLOGGED TABLE holdfast.hint (
    xid          xid8             NOT NULL,
    at           timestamptz      NOT NULL,
    node         bigint           NOT NULL,
    kind         text             NOT NULL,
    lock_name    text COLLATE "C" NOT NULL,
    sequencer_id bigint,
    number       bigint,
    lease_id     bigint,
    claim_id     text,
    ending       text,
    cycle        text
);

CREATE INDEX hint_xid ON holdfast.hint (xid);

COMMENT ON TABLE holdfast.hint IS 'Recent news for other nodes. It only makes them prompt: a node that may have missed some looks at everything again.';

CREATE TABLE holdfast.signing_key (
    kid          integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    secret       bytea       NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    unused_since timestamptz
);

COMMENT ON TABLE holdfast.signing_key IS 'Keys of lock tokens. The newest signs; all verify.';
COMMENT ON COLUMN holdfast.signing_key.unused_since IS 'When no live sequencer was found that may have a token of this key. It is dropped an hour later.';

CREATE TABLE holdfast.fence_floor (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    fence    bigint NOT NULL
);

INSERT INTO holdfast.fence_floor (fence) VALUES (0);

COMMENT ON TABLE holdfast.fence_floor IS 'The highest fence of any lock that was cleaned up. New locks start above it.';
