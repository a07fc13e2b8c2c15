// The database's tables. What has been released here is never edited.

/** That of the first release. */
export const FIRST_FORMAT = 3

export const FIRST_SCHEMA = `
  CREATE TABLE run (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT NOT NULL,
    model TEXT NOT NULL,
    dataset TEXT NOT NULL,
    tags TEXT NOT NULL DEFAULT '[]',
    notes TEXT NOT NULL DEFAULT '',
    created_at INTEGER NOT NULL,
    started_at INTEGER,
    ended_at INTEGER,
    deleted_at INTEGER,
    seconds REAL NOT NULL DEFAULT 0,
    progress REAL NOT NULL DEFAULT 0,
    time_left TEXT,
    fold_count INTEGER NOT NULL,
    finished_folds INTEGER NOT NULL DEFAULT 0,
    summary TEXT NOT NULL DEFAULT '{}',
    sparkline TEXT NOT NULL DEFAULT '[]',
    error TEXT,
    kind TEXT NOT NULL DEFAULT 'trained',
    starred INTEGER NOT NULL DEFAULT 0,
    sweep TEXT REFERENCES sweep (id),
    place INTEGER,
    parameters INTEGER,
    settings BLOB
  ) STRICT;
  CREATE INDEX run_by_status ON run (status);
  CREATE INDEX run_by_sweep ON run (sweep) WHERE sweep IS NOT NULL;
  CREATE INDEX run_by_place ON run (place) WHERE place IS NOT NULL;

  CREATE TABLE run_record (
    run TEXT PRIMARY KEY REFERENCES run (id) ON DELETE CASCADE,
    data_fingerprint TEXT NOT NULL,
    test_fingerprint TEXT,
    runtime TEXT NOT NULL,
    record TEXT NOT NULL
  ) STRICT;

  CREATE TABLE fold (
    run TEXT NOT NULL REFERENCES run (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    status TEXT NOT NULL,
    steps INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    best_step INTEGER,
    error TEXT,
    plan TEXT NOT NULL,
    result TEXT,
    bar TEXT,
    submission TEXT,
    PRIMARY KEY (run, position)
  ) STRICT;

  CREATE TABLE series_chunk (
    run TEXT NOT NULL REFERENCES run (id) ON DELETE CASCADE,
    series TEXT NOT NULL,
    fold INTEGER NOT NULL,
    first_step INTEGER NOT NULL,
    last_step INTEGER NOT NULL,
    count INTEGER NOT NULL,
    extremes BLOB NOT NULL,
    points BLOB NOT NULL,
    PRIMARY KEY (run, series, fold, first_step)
  ) STRICT;

  CREATE TABLE checkpoint (
    run TEXT NOT NULL REFERENCES run (id) ON DELETE CASCADE,
    fold INTEGER NOT NULL,
    step INTEGER NOT NULL,
    file TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    aside INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, fold, sha256)
  ) STRICT;

  CREATE TABLE histogram (
    run TEXT NOT NULL REFERENCES run (id) ON DELETE CASCADE,
    fold INTEGER NOT NULL,
    step INTEGER NOT NULL,
    weight TEXT NOT NULL,
    sample TEXT NOT NULL,
    PRIMARY KEY (run, fold, step, weight)
  ) STRICT;

  CREATE TABLE log_entry (
    run TEXT NOT NULL REFERENCES run (id) ON DELETE CASCADE,
    at INTEGER NOT NULL,
    fold INTEGER,
    level TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX log_by_run ON log_entry (run);

  CREATE TABLE dataset (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    info TEXT NOT NULL
  ) STRICT;

  CREATE TABLE sweep (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    design TEXT NOT NULL,
    trials INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE queue (is_paused INTEGER NOT NULL) STRICT;
  INSERT INTO queue VALUES (0);
`

/** Each gives the next format. Append only. */
export const MIGRATIONS: readonly string[] = [
  `
  ALTER TABLE fold ADD COLUMN pending TEXT;

  CREATE TABLE leftover (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    target TEXT,
    first_swept_at INTEGER,
    PRIMARY KEY (kind, name)
  ) STRICT;

  CREATE TABLE output (path TEXT NOT NULL, sha256 TEXT NOT NULL, PRIMARY KEY (path, sha256)) STRICT;

  CREATE TABLE converted (fingerprint TEXT PRIMARY KEY) STRICT;
  INSERT INTO converted SELECT fingerprint FROM (
    SELECT fingerprint FROM dataset
    UNION SELECT data_fingerprint FROM run_record
    UNION SELECT test_fingerprint FROM run_record
    UNION SELECT iif(json_valid(record), record, '{}') ->> '$.target.fingerprint' FROM run_record
  ) WHERE length(fingerprint) = 64;

  CREATE TABLE uncopied (run TEXT PRIMARY KEY REFERENCES run (id) ON DELETE CASCADE, curves INTEGER NOT NULL) STRICT;
  INSERT INTO uncopied SELECT id, 1 FROM run ORDER BY number;
  CREATE TABLE last_copy (at INTEGER NOT NULL) STRICT;
  INSERT INTO last_copy VALUES (0);
  CREATE TRIGGER run_made AFTER INSERT ON run
    BEGIN INSERT INTO uncopied VALUES (new.id, 1) ON CONFLICT DO NOTHING; END;
  CREATE TRIGGER run_changed AFTER UPDATE OF status, name, tags, notes, starred, sweep, deleted_at ON run
    BEGIN
      INSERT INTO uncopied VALUES (new.id, new.status != old.status)
        ON CONFLICT DO UPDATE SET curves = curves OR excluded.curves;
    END;
  CREATE TRIGGER record_changed AFTER UPDATE ON run_record
    BEGIN INSERT INTO uncopied VALUES (new.run, 0) ON CONFLICT DO NOTHING; END;
  CREATE TRIGGER fold_changed AFTER UPDATE OF result ON fold
    BEGIN INSERT INTO uncopied VALUES (new.run, 0) ON CONFLICT DO NOTHING; END;
  CREATE TRIGGER checkpoint_pinned AFTER UPDATE OF pinned ON checkpoint
    BEGIN INSERT INTO uncopied VALUES (new.run, 0) ON CONFLICT DO NOTHING; END;
  `,
  `
  CREATE TABLE origins (
    dataset INTEGER PRIMARY KEY REFERENCES dataset (id) ON DELETE CASCADE,
    relations BLOB NOT NULL,
    names TEXT NOT NULL
  ) STRICT;

  ALTER TABLE run ADD COLUMN caveats TEXT;
  CREATE INDEX run_without_caveats ON run (number) WHERE caveats IS NULL;
  `,
  // For the list of runs, which would otherwise read every row and parse every summary for each page.
  `
  CREATE INDEX run_listed ON run (deleted_at, number, id, kind, name, status, model, dataset, tags, notes, starred,
    sweep, created_at, fold_count, parameters, settings);

  CREATE TABLE score (
    metric TEXT NOT NULL,
    run_number INTEGER NOT NULL REFERENCES run (number) ON DELETE CASCADE ON UPDATE CASCADE,
    mean ANY,
    PRIMARY KEY (metric, run_number)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX score_by_run ON score (run_number);
  CREATE TRIGGER summary_changed AFTER UPDATE OF summary ON run
    BEGIN
      DELETE FROM score WHERE run_number = new.number;
      INSERT OR REPLACE INTO score SELECT key, new.number, value ->> '$.mean'
        FROM json_each(iif(json_valid(new.summary), new.summary, '{}')) WHERE type = 'object';
    END;
  UPDATE run SET summary = summary;
  `,
  'ALTER TABLE fold ADD COLUMN so_far TEXT;',
  // A dataset that was only looked at is kept for a while, and not listed. Null for those that are listed.
  'ALTER TABLE dataset ADD COLUMN needed_until INTEGER;',
  // Sweeps in the trash. Earlier releases deleted a sweep's trials one by one within a moment, and noted nothing else.
  `
  ALTER TABLE run ADD COLUMN deleted_with_sweep INTEGER NOT NULL DEFAULT 0;
  UPDATE run SET deleted_with_sweep = 1, deleted_at = deleted_at WHERE deleted_at >= (
    SELECT max(deleted_at) - 1000 FROM run AS trial WHERE trial.sweep = run.sweep HAVING count(deleted_at) = count(*)
  );

  DROP INDEX run_listed;
  CREATE INDEX run_listed ON run (deleted_at, number, id, kind, name, status, place, model, dataset, tags, notes, starred,
    sweep, deleted_with_sweep, created_at, fold_count, parameters, settings);
  `,
  // A score by subject or by recording that a run leads with is kept as the metric "lead", for the list to sort by.
  `
  DROP TRIGGER summary_changed;
  CREATE TRIGGER scores_changed AFTER UPDATE OF summary, caveats ON run
    BEGIN
      DELETE FROM score WHERE run_number = new.number;
      INSERT OR REPLACE INTO score SELECT key, new.number, value ->> '$.mean'
        FROM json_each(iif(json_valid(new.summary), new.summary, '{}')) WHERE type = 'object';
      INSERT OR REPLACE INTO score SELECT 'lead', new.number, value -> '$.metrics' ->> (value ->> '$.metric')
        FROM json_each(iif(json_valid(new.caveats), new.caveats, '{}')) WHERE iif(type = 'object', value ->> '$.leads', 0);
    END;
  UPDATE run SET caveats = caveats WHERE instr(caveats, '"leads":true');
  `,
]
