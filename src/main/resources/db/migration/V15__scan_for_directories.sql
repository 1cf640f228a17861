-- Up to this version of ref_log, table_directories has every table that a commit ever held.
create table ${schema}.directory_scans (
  warehouses text primary key, -- a digest of their roots, since only directories below those are noted
  version bigint not null
);
