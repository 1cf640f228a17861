-- A restored database gives out versions again, so a cursor also holds the time of the change before it.

-- The time of the change log_trimmed, whose row is gone. Null until the next trim.
alter table ${schema}.repository add column log_trimmed_at timestamptz;

create or replace function ${schema}.note_trimmed_log() returns trigger language plpgsql as $$
begin
  update ${schema}.repository set log_trimmed = newest.version, log_trimmed_at = newest.changed_at
  from (select version, changed_at from trimmed order by version desc limit 1) as newest
  where newest.version > log_trimmed;
  return null;
end $$;

-- The last migration that the member's program has. Null for release 0.2.0.
alter table ${schema}.members add column last_migration int;
