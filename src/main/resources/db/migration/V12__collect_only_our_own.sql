-- What "refcache gc" needs to delete only this catalog's files. docs/internals/storage.md explains it.

-- Names this database. Unlike a stored id, it is not part of a dump.
create function ${schema}.home() returns text language plpgsql stable as $$
declare
  cluster_id bigint;
begin
  if has_function_privilege('pg_control_system()', 'execute') then
    cluster_id := (select system_identifier from pg_control_system());
  end if;
  return concat_ws(' ', cluster_id,
    (select oid from pg_database where datname = current_database()), '${schema}.repository'::regclass::oid);
end $$;

alter table ${schema}.repository
  add column home text not null default ${schema}.home(),
  add column copied_at timestamptz; -- when it was imported into, or found to be a restored dump

-- A dump from before this migration has no home to differ from. But a restore creates the tables
-- in the order of their names, and the first migration did not.
update ${schema}.repository set home = ''
where '${schema}.objs'::regclass::oid < '${schema}.repository'::regclass::oid;

-- The processes whose ids stand in metadata files and in signs of life.
create table ${schema}.writers (
  id uuid primary key,
  signed_at timestamptz not null,
  server_start timestamptz not null,
  ours_until timestamptz -- set in a copy: the process went on with the original
);

create function ${schema}.last_change() returns timestamptz language sql stable as $$
  select coalesce((select changed_at from ${schema}.ref_log order by version desc limit 1), 'epoch')
$$;

create function ${schema}.notice_copy() returns void language plpgsql as $$
begin
  update ${schema}.repository set home = ${schema}.home(), copied_at = now() where home <> ${schema}.home();
  if found then
    update ${schema}.writers set ours_until = ${schema}.last_change() where ours_until is null;
  end if;
end $$;

-- The UTF-8 of a stored content's metadata location; null for other objects. The second byte is the kind.
create function ${schema}.metadata_location(data bytea) returns bytea language sql immutable as $$
  select case when substring(data from 2 for 1) = '\x03'::bytea then
    decode(substring(encode(data, 'escape') from '"metadataLocation":"([^"]*)"'), 'escape') end
$$;

-- Metadata files whose commits are gone. Without this, they would seem to be another catalog's.
create table ${schema}.former_metadata (
  location bytea primary key,
  collected_at timestamptz -- the first deleting gc that knew of it
);

-- A trigger, so that it covers the cleanup of every release.
create function ${schema}.note_former_metadata() returns trigger language plpgsql as $$
begin
  if exists (select from ${schema}.table_directories) then
    insert into ${schema}.former_metadata (location)
    select location from swept, ${schema}.metadata_location(data) as location where length(location) <= 1000
    on conflict do nothing;
  end if;
  return null;
end $$;

create trigger note_former_metadata after delete on ${schema}.objs
referencing old table as swept for each statement execute function ${schema}.note_former_metadata();

-- Existing metadata files that a write is about to point a table to.
create table ${schema}.announced_metadata (
  location text not null,
  announced_at timestamptz not null default now()
);

-- What gc last saw in the history, which a cleanup may remove. Null if it has seen no such table.
alter table ${schema}.table_directories add column purged boolean;

alter table ${schema}.condemned_files
  add column fingerprint bigint, -- the same for all spellings of the location
  add column deleting_at timestamptz; -- from here on, no commit can save it

create index condemned_files_by_fingerprint on ${schema}.condemned_files (fingerprint);
