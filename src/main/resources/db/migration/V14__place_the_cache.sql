-- Redis outlives the nodes, and may hold commits that a restored database lacks. A restore of the
-- files starts the server anew, and one of a dump makes the tables or their storage anew.
create function ${schema}.cache_home() returns text language sql as $$
  select concat_ws(' ', ${schema}.home(), extract(epoch from pg_postmaster_start_time()), pg_relation_filenode('${schema}.objs'))
$$;

-- Where cache_generation began.
alter table ${schema}.repository add column cache_home text;
