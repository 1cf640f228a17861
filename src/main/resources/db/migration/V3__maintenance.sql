-- Imports and cleanups. docs/storage.md explains why a cleanup is safe beside commits.

-- The state that an import last gave a ref. A ref in any other state was changed here.
create table ${schema}.imported_refs (
  source text not null,
  name text collate "C" not null,
  type text not null,
  tip bytea not null,
  compared boolean not null,
  primary key (source, name)
);

-- What an import is about to do to a ref. No type and no tip mean a deletion.
create table ${schema}.import_intents (
  source text not null,
  name text collate "C" not null,
  type text,
  tip bytea,
  after_version bigint not null,
  primary key (source, name)
);

-- An intent came true if the ref is in that state, or has been since.
create function ${schema}.settle_import(import_source text) returns void language sql as $$
  with intents as (delete from ${schema}.import_intents where source = import_source returning *),
  landed as (
    select intent.* from intents as intent left join ${schema}.refs as ref using (name)
    where (ref.type, ref.tip) is not distinct from (intent.type, intent.tip) or exists (
      select from ${schema}.ref_log as log
      where log.name = intent.name and log.version > intent.after_version
        and log.new_tip is not distinct from intent.tip)),
  deleted as (
    delete from ${schema}.imported_refs
    where source = import_source and name in (select name from landed where tip is null))
  insert into ${schema}.imported_refs
  select source, name, type, tip, false from landed where tip is not null
  on conflict (source, name) do update set type = excluded.type, tip = excluded.tip, compared = false;
$$;

-- Every write up to the version has finished, and every later one stamps objects with the epoch.
create function ${schema}.begin_epoch(out new_epoch bigint, out last_version bigint)
language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.lock_repository(true);
  last_version := (select last_value from ${schema}.ref_versions);
  update ${schema}.repository set epoch = epoch + 1 returning epoch into new_epoch;
end $$;

-- Writes objects ahead of the change that makes them reachable, unless a later epoch has begun.
create function ${schema}.stage_objects(own_epoch bigint, ids bytea[], contents bytea[])
returns boolean language plpgsql as $$
begin
  perform ${schema}.lock_repository(false);
  if own_epoch <> (select epoch from ${schema}.repository) then
    return false;
  end if;
  perform ${schema}.put_objects(ids, contents);
  return true;
end $$;

-- Deletes condemned commits (epoch 0), unless a change after the version has adopted a condemned
-- commit. Those are pardoned and returned instead. No version comes back in a later epoch.
create function ${schema}.sweep_commits(
  own_epoch bigint, after_version bigint, ids bytea[], out last_version bigint, out pardoned bytea[]
) language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.lock_repository(true);
  if own_epoch <> (select epoch from ${schema}.repository) then
    return;
  end if;
  last_version := (select last_value from ${schema}.ref_versions);
  with changed as (
    update ${schema}.objs set epoch = own_epoch
    where epoch = 0
      and id = any (array(select unnest(adopted) from ${schema}.ref_log where version > after_version))
    returning id)
  select array(select id from changed) into pardoned;
  if cardinality(pardoned) = 0 then
    delete from ${schema}.objs where id = any (ids) and epoch = 0;
    -- In this transaction, so that caches drop the commits even if the cleanup is killed.
    update ${schema}.repository set cache_generation = gen_random_uuid();
  end if;
end $$;

-- Deletes those objects that no write has stamped in this epoch. One that is locked is being
-- stamped, and waiting for it could deadlock. Gives null in a later epoch.
create function ${schema}.sweep_objects(own_epoch bigint, ids bytea[]) returns bytea[]
language plpgsql as $$
declare
  deleted bytea[];
begin
  perform ${schema}.lock_repository(false);
  if own_epoch <> (select epoch from ${schema}.repository) then
    return null;
  end if;
  with gone as (
    delete from ${schema}.objs where id = any (array(
      select id from ${schema}.objs where id = any (ids) and epoch < own_epoch for update skip locked))
    returning id)
  select array(select id from gone) into deleted;
  return deleted;
end $$;
