-- What "refcache gc" keeps. docs/storage.md explains why it is safe beside commits.

-- True if the directory was empty when a table got it here, so that all in it is the catalog's.
alter table ${schema}.table_directories add column created boolean not null default false;

-- No expired commit has a higher generation. Heartbeats bring it to the nodes.
alter table ${schema}.repository add column horizon bigint not null default 0;

-- Commits whose tables' files are no longer kept. Rows outlast a cleanup, in case of an import.
create table ${schema}.expired_commits (
  id bytea primary key,
  expired_at timestamptz not null default now(),
  final boolean not null default false -- files may have been deleted
);

-- Files that no kept commit needs, and the record of those that were deleted.
create table ${schema}.condemned_files (
  location text collate "C" primary key,
  table_name text not null,
  bytes bigint not null,
  modified_millis bigint not null,
  condemned_at timestamptz not null default now(),
  deleted_at timestamptz
);
