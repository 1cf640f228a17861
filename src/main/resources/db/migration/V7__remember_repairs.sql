-- Has a row from the first commit that an import's repair rewrites until it has rewritten all.
create table ${schema}.unfinished_repair (since timestamptz not null default now());
