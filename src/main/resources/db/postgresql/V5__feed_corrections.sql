-- One row: for each partition of the feed's topic, the offset up to which it is accounted for.
create table feed_topic (
  id         int primary key check (id = 1),
  topic_id   varchar(36) not null,
  deployment varchar(36) not null,
  timeline   bigint      not null,
  offsets    text        not null
);
insert into feed_topic values (1, '', '', 0, '{}');

-- What a new publisher has found on the topic, until it has sent the corrections.
create table feed_check (
  account_id  varchar(128) collate "C" primary key,
  matched     bigint not null,
  valid_up_to bigint
);

-- The origin is the table's file and the row's transaction. VACUUM FULL gives the table a new file
-- and loses nothing, so of the file only its directory counts, which is the database's.
create or replace view current_timeline as
select name, era << 48 as base from timeline t
where server_start = pg_postmaster_start_time()
  and origin like rtrim(pg_relation_filepath(t.tableoid), '0123456789') || '%/' || t.xmin::text
  and era = (select max(era) from log_era);

-- A physical copy of a cluster passes for the original. If it is promoted and then follows by
-- logical replication, it receives positions that its own transaction ids have not reached. A
-- stored position that lies in this server's future therefore begins a new era too.
create or replace function current_era() returns bigint
language plpgsql security definer set search_path from current as $$
declare
  cluster text := (select system_identifier from pg_control_system());
  latest bigint;
  native boolean;
begin
  select era, origin = concat_ws('/', cluster, tableoid, xmin)
    and (era << 48) + greatest(
      pg_snapshot_xmax(pg_current_snapshot())::text::bigint, pg_current_xact_id()::text::bigint + 1)
    >= greatest(
      (select max(log_position) + 1 from account_history),
      (select max(flushed_at) + 1 from fleet),
      -- A place begins with one or two snapshots, and a snapshot with the first position after it.
      (select max(nullif(split_part(split_part(place, ' ', n), ',', 1), '')::bigint)
       from log_reader, generate_series(1, 2) n))
  into latest, native
  from log_era order by era desc limit 1;
  if native then
    return latest;
  end if;
  latest := 1 + greatest(latest, (select max(log_position) >> 48 from account_history), -1);
  insert into log_era (era) values (latest) on conflict do nothing;
  update log_era set origin = concat_ws('/', cluster, tableoid, xmin)
  where era = latest and origin is null;
  return latest;
end $$;
