-- Which table may use which directory of a warehouse. Rows outlast their tables, because history does.
create table ${schema}.table_directories (
  directory text collate "C" not null, -- ends with a slash
  content_id uuid not null,
  name text not null,
  owned boolean not null, -- false: the table was seen to use it, which only blocks others
  reservation bytea, -- set until the table's first commit
  claimed_at timestamptz not null default now(),
  primary key (directory, content_id)
);

create index table_directories_by_content on ${schema}.table_directories (content_id);
create index table_directories_by_reservation on ${schema}.table_directories (reservation) where reservation is not null;

-- Returns the owner's content id, or null if the directory overlaps another table's.
create function ${schema}.claim_directory(
  wanted text, above text[], claimant uuid, table_name text, sharing text, reserved_for bytea)
returns uuid language plpgsql as $$
begin
  -- No constraint can keep prefixes apart, so claims take turns.
  perform pg_advisory_xact_lock(hashtext('${schema}.table_directories'));
  claimant := coalesce(
    (select content_id from ${schema}.table_directories
     where reservation = reserved_for and directory = wanted and claimed_at > now() - interval '7 days' limit 1),
    claimant);
  -- '0' follows '/'.
  if exists (
    select from ${schema}.table_directories
    where (directory = any (above) or (directory >= wanted and directory < left(wanted, -1) || '0'))
      and content_id <> claimant
      and not (sharing = 'ANY' and (directory = wanted or not owned))
      and not (sharing = 'SAME_NAME' and directory = wanted and name = table_name))
  then
    return null;
  end if;
  insert into ${schema}.table_directories (directory, content_id, name, owned, reservation)
  values (wanted, claimant, table_name, true, reserved_for)
  on conflict (directory, content_id) do update set owned = true;
  return claimant;
end $$;
