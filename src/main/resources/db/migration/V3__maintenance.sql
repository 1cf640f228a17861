-- Imports and cleanups. docs/storage.md explains why a cleanup is safe beside commits.

-- The tips that an import gave a ref, or was about to. A ref at any other tip was moved here.
create table ${schema}.imported_refs (
  source text not null,
  name text collate "C" not null,
  type text not null,
  tip bytea not null,
  -- The ref had this tip, and its contents were found equal on both sides.
  compared boolean not null,
  primary key (source, name, type, tip)
);

-- Every write up to the version has finished, and every later one stamps objects with the epoch.
create function ${schema}.begin_epoch(out new_epoch bigint, out last_version bigint)
language plpgsql as $$
begin
  last_version := ${schema}.cut_versions();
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
